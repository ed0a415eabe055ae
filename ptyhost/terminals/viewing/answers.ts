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

  /** Waits for `release`. */
  add(answer: Answer): void {
    this.waiting.push(answer);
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
    this.release();
  }

  /** Delivers, as one, the answers that no viewer's reply stands before. */
  release(givingUp = this.waiting.length > MAX_WAITING): void {
    const blockedAt = givingUp ? -1 : this.waiting.indexOf(VIEWERS_REPLY);
    const due = this.waiting
      .splice(0, blockedAt < 0 ? Infinity : blockedAt)
      .filter((each) => each !== VIEWERS_REPLY);
    const last = due.at(-1);
    if (last) this.deliver({ offset: last.offset, bytes: Buffer.concat(due.map(({ bytes }) => bytes)) });
    if (blockedAt >= 0) return;
    clearTimeout(this.timer);
    this.timer = undefined;
  }
}
