import { SENTINEL } from '../../screen/reports';

/** How long later answers wait for a viewer that was asked a question. It may be frozen. */
const VIEWER_PATIENCE_MS = 250;
const MAX_WAITING = 256;

/** Stands in the queue for whatever a viewer's terminal will say. */
const VIEWERS_REPLY = 'reply';

export interface Answer {
  offset: number;
  bytes: Buffer;
}

/**
 * Keeps answers in the order of their queries. Programs follow a query that may go unanswered with one that
 * never does, so the host's own answers must not overtake a viewer's.
 */
export class Answers {
  private readonly waiting: (Answer | typeof VIEWERS_REPLY)[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly deliver: (answer: Answer) => void) {}

  answer(answer: Answer): void {
    this.waiting.push(answer);
    this.release(this.waiting.length > MAX_WAITING);
  }

  /** Returns the bytes for the viewer, or nothing if it is already too far behind. */
  ask(question: Buffer): Buffer | undefined {
    if (this.waiting.length >= MAX_WAITING) return undefined;
    this.waiting.push(VIEWERS_REPLY);
    this.timer ??= setTimeout(() => this.release(true), VIEWER_PATIENCE_MS);
    return Buffer.concat([question, SENTINEL]);
  }

  /** The viewer has answered a sentinel, so it has said all that it will to the question before it. */
  viewerReplied(): void {
    if (this.waiting[0] === VIEWERS_REPLY) this.waiting.shift();
    this.release(false);
  }

  private release(givingUp: boolean): void {
    for (let next = this.waiting[0]; next; next = this.waiting[0]) {
      if (next === VIEWERS_REPLY && !givingUp) return;
      this.waiting.shift();
      if (next !== VIEWERS_REPLY) this.deliver(next);
    }
    clearTimeout(this.timer);
    this.timer = undefined;
  }
}
