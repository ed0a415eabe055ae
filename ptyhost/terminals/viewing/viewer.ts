import { isDeepStrictEqual } from 'node:util';
import type { Events, Params } from '../../protocol/messages';
import type { Ending, Size } from '../../protocol/terminal';
import { type InputPart, splitInput, TRAITS_PROBE } from '../../screen/reports';
import type { Traits } from '../../screen/traits';
import type { Answers } from './answers';
import { Feed, type FeedSource } from './feed';

/** For this long after a question, input that ends like half a report waits for its other half. */
const REPORT_PATIENCE_MS = 2000;

export type Attachment = Omit<Params<'viewer/attach'>, 'terminal'>;
export type Emit = <E extends keyof Events>(event: E, params: Events[E]) => void;

/** What viewers may do to the program that they show. */
export interface Stage extends FeedSource {
  readonly answers: Answers;
  input(sender: string, sequence: number, bytes: Buffer, typed: boolean): Promise<void>;
  resize(size: Size): void;
  learn(traits: Partial<Traits>): void;
}

/** A viewer's place among the others. */
export interface Seating {
  readonly run: Stage;
  readonly spokesman: Viewer | undefined;
  typedIn(viewer: Viewer): void;
  resized(viewer: Viewer, settling: boolean): void;
  remove(viewer: Viewer): void;
}

/** The host's side of one viewer. */
export class Viewer {
  readonly feed: Feed;
  private unfinishedReport: Buffer = Buffer.alloc(0);
  private askedAt = -Infinity;
  private ending: Ending | undefined;
  private state: Events['viewer/state'] | undefined;

  constructor(
    private readonly audience: Seating,
    readonly attachment: Attachment,
    private readonly emit: Emit,
  ) {
    const { size, offset, tab, painted } = attachment;
    const send = (output: Events['viewer/output']) => emit('viewer/output', output);
    this.feed = new Feed(audience.run, size, !tab && !painted, send, () => this.reportEnding());
    if (offset !== undefined) this.feed.resumeAt(offset);
  }

  get canType(): boolean {
    return !this.attachment.readOnly;
  }

  /** Asks the viewer's terminal for its colours and abilities, from which the host answers programs. */
  probe(): void {
    if (this.canType && !this.ending) this.ask(TRAITS_PROBE);
  }

  ask(question: Buffer): void {
    this.askedAt = performance.now();
    this.feed.interject(question);
  }

  async input(sequence: number, bytes: Buffer): Promise<void> {
    if (!this.canType) return;
    const { run } = this.audience;
    const parts = this.split(bytes);
    const typed = parts.some(({ kind }) => kind === 'typed');
    if (typed) this.audience.typedIn(this);
    // Every viewer's terminal replies to a query that the host does not know as one. Only one reply may count.
    const isSpokesman = this.audience.spokesman === this;
    const forProgram: Buffer[] = [];
    for (const part of parts) {
      const traits = 'traits' in part ? part.traits : undefined;
      if (traits) run.learn(traits);
      else if (part.kind !== 'report' || isSpokesman) forProgram.push(part.bytes);
    }
    const accepted = run.input(this.attachment.viewer, sequence, Buffer.concat(forProgram), typed);
    for (const { kind } of parts) if (kind === 'sentinel' && isSpokesman) run.answers.viewerReplied();
    await accepted;
  }

  resize(size: Size, settling: boolean, garbled: boolean): void {
    this.feed.size = size;
    this.audience.resized(this, settling);
    if (garbled) this.feed.repaint();
    else this.feed.pump();
  }

  tell(state: Events['viewer/state']): void {
    if (isDeepStrictEqual(state, this.state)) return;
    this.state = state;
    this.emit('viewer/state', state);
  }

  /** The viewer hears of it once it has been sent the last output. */
  end(ending: Ending): void {
    this.ending = ending;
    this.feed.pump();
  }

  detach(): void {
    this.feed.stop();
    this.audience.remove(this);
  }

  private reportEnding(): void {
    if (!this.ending) return;
    this.emit('viewer/ended', this.ending);
    this.detach();
  }

  private split(bytes: Buffer): InputPart[] {
    const { parts, rest } = splitInput(Buffer.concat([this.unfinishedReport, bytes]));
    const expectsReport = performance.now() - this.askedAt < REPORT_PATIENCE_MS;
    this.unfinishedReport = expectsReport ? rest : Buffer.alloc(0);
    return expectsReport || rest.length === 0 ? parts : [...parts, { kind: 'typed', bytes: rest }];
  }
}
