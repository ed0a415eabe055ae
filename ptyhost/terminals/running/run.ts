import { HoldfastError } from '../../protocol/errors';
import type { PtyStart, PtySummary } from '../../protocol/keeper';
import type { Settings } from '../../protocol/settings';
import { sameSize } from '../../protocol/size';
import type { Size } from '../../protocol/terminal';
import type { ScreenEvent } from '../../screen/events';
import type { Screen } from '../../screen/screen';
import type { Traits } from '../../screen/traits';
import { Answers } from '../viewing/answers';
import { Audience, type AudienceObserver } from '../viewing/audience';
import type { Stage } from '../viewing/viewer';
import type { Display } from './display';
import type { KeeperLink, PtyMessage } from './keeper-link';
import { Upkeep } from './upkeep';

/** After this many hosts have died replaying one journal, it is taken to be the cause. */
const MAX_FAILED_REPLAYS = 3;
/** Answers are numbered by the offset of their query, so the keeper drops those that a replay repeats. */
const ANSWER_SENDER = 'answers';
/** A program that asks and asks, and never reads, goes unanswered past this. */
const MAX_UNREAD_ANSWERS = 1024;

export type Signal = Extract<ScreenEvent, { kind: 'bell' | 'osc' }>;

export interface RunObserver extends AudienceObserver {
  /** What is `replayed` has reached an earlier host, so it tells state but is no news. */
  output(bytes: Buffer, replayed: boolean): void;
  signal(signal: Signal, replayed: boolean): void;
  /** What a viewer's terminal said of itself. */
  learned(traits: Partial<Traits>): void;
  /** At most every few seconds. */
  screenChanged(): void;
  /** The exit code is null when the keeper died. */
  ended(exitCode: number | null, at: number): void;
}

/** One process in a keeper's pty, with its screen and its viewers. */
export class Run implements Stage {
  readonly audience: Audience;
  readonly upkeep: Upkeep;
  readonly answers = new Answers(({ offset, bytes }) => {
    if (this.awaitingAcceptance.length < MAX_UNREAD_ANSWERS)
      void this.input(ANSWER_SENDER, offset + 1, bytes);
  });
  size: Size;
  pid = 0;
  /** When Enter was last typed. */
  enteredAt = 0;
  private phase: 'starting' | 'discarding' | 'running' | 'ended' = 'starting';
  private started: { resolve(): void; reject(error: Error): void } | undefined;
  private readonly awaitingAcceptance: (() => void)[] = [];
  private replayedUntil = 0;
  private released = false;

  constructor(
    private readonly keeper: KeeperLink,
    private readonly pty: string,
    readonly display: Display,
    private readonly observer: RunObserver,
  ) {
    this.size = display.point.size;
    this.audience = new Audience(this, observer);
    this.upkeep = new Upkeep(display, {
      sendCheckpoint: (point, screen) =>
        this.isAlive && keeper.send({ type: 'checkpoint', pty, point }, screen),
      screenChanged: () => this.isAlive && observer.screenChanged(),
      parked: () => [...this.audience.viewers].some(({ feed }) => feed.isBehind) || display.recent.forget(),
    });
    keeper.listen(pty, (message, body) => this.handle(message, body));
  }

  get isAlive(): boolean {
    return this.phase !== 'ended';
  }

  /** `onStarted` is called before any output or exit is reported. */
  spawn(label: string, start: PtyStart, preface: string | undefined, onStarted: () => void): Promise<void> {
    this.keeper.send({ type: 'spawn', pty: this.pty, label, start });
    if (preface) {
      this.display.use((screen) => screen.write(Buffer.from(preface)));
      this.upkeep.checkpoint();
    }
    return this.whenStarted(onStarted);
  }

  /** Rebuilds the screen of a process that an earlier host started. */
  adopt({ pid, failedReplays }: PtySummary, onStarted: () => void): Promise<void> {
    this.pid = pid;
    if (failedReplays >= MAX_FAILED_REPLAYS) this.phase = 'discarding';
    this.keeper.send({ type: 'follow', pty: this.pty });
    return this.whenStarted(onStarted);
  }

  async input(sender: string, sequence: number, bytes: Buffer, typed = false): Promise<void> {
    if (!this.isAlive || bytes.length === 0) return;
    if (bytes.includes('\r')) this.enteredAt = Date.now();
    this.keeper.send({ type: 'input', pty: this.pty, sender, sequence, typed }, bytes);
    await new Promise<void>((resolve) => this.awaitingAcceptance.push(resolve));
  }

  read<T>(reading: (screen: Screen) => T): T {
    this.upkeep.schedule();
    return this.display.use(reading);
  }

  resize(size: Size): void {
    if (!this.isAlive || sameSize(size, this.size)) return;
    this.size = size;
    this.keeper.send({ type: 'resize', pty: this.pty, size });
  }

  learn(traits: Partial<Traits>): void {
    this.display.use((screen) => screen.learn(traits));
    this.observer.learned(traits);
    this.upkeep.changed();
  }

  clear(): void {
    this.display.use((screen) => screen.clear());
    this.display.recent.restartAt(this.display.settled);
    // The journal holds no trace of a clear, so only a checkpoint makes it outlast this host.
    this.upkeep.checkpoint();
    this.audience.repaint();
    this.progress();
  }

  end(foregroundGroup: number | undefined): void {
    this.keeper.send({ type: 'end', pty: this.pty, groups: foregroundGroup ? [foregroundGroup] : [] });
  }

  /** Lets the keeper forget the pty. */
  releaseIfEnded(): void {
    if (this.isAlive || this.released) return;
    this.released = true;
    this.keeper.release(this.pty);
  }

  configure(settings: Settings): void {
    this.display.configure(settings);
    if (!this.display.isUnread) this.progress();
  }

  private whenStarted(onStarted: () => void): Promise<void> {
    return new Promise((resolve, reject) => {
      this.started = { resolve: () => resolve(onStarted()), reject };
    });
  }

  private handle(message: PtyMessage, body: Buffer): void {
    switch (message.type) {
      case 'spawned':
        this.pid = message.pid;
        this.begin();
        break;
      case 'spawnFailed':
        this.fail(new HoldfastError('SpawnFailed', `Cannot open a terminal: ${message.reason}`));
        break;
      case 'replay':
        this.display.restore(message.point, this.phase === 'discarding' ? undefined : body);
        this.upkeep.resumeFrom(message.point);
        this.replayedUntil = message.delivered;
        break;
      case 'replayed':
        if (this.phase === 'discarding') {
          this.display.restore(this.display.point);
          this.upkeep.checkpoint();
        }
        this.size = this.display.point.size;
        this.keeper.send({ type: 'rebuilt', pty: this.pty });
        this.begin();
        break;
      case 'output':
        if (this.phase === 'discarding') this.display.passOver(body.length);
        else this.write(body);
        break;
      case 'resized':
        this.display.resize(message.size);
        this.progress();
        break;
      case 'accepted':
        this.awaitingAcceptance.shift()?.();
        break;
      case 'exited':
        this.finish(message.exitCode, message.at);
        break;
      case 'keeperLost':
        if (this.started) this.fail(new HoldfastError('KeeperNeeded', 'The keeper has left.'));
        else if (this.isAlive) this.finish(null, Date.now());
        break;
    }
  }

  private begin(): void {
    this.phase = 'running';
    this.started?.resolve();
    this.started = undefined;
  }

  private fail(error: HoldfastError): void {
    this.phase = 'ended';
    this.releaseIfEnded();
    this.started?.reject(error);
  }

  private write(bytes: Buffer): void {
    for (const event of this.display.write(bytes)) {
      const replayed = event.offset < this.replayedUntil;
      if (event.kind === 'answer') this.answers.add(event);
      else if (event.kind === 'question') this.ask(event.bytes);
      else if (event.kind !== 'output') this.observer.signal(event, replayed);
    }
    this.answers.release();
    this.progress();
    this.observer.output(bytes, this.display.point.offset <= this.replayedUntil);
  }

  private ask(question: Buffer): void {
    const { spokesman } = this.audience;
    const bytes = spokesman && this.answers.ask(question);
    if (!bytes) return;
    spokesman.feed.pump();
    spokesman.ask(bytes);
  }

  private progress(): void {
    this.audience.pump();
    this.upkeep.changed();
  }

  private finish(exitCode: number | null, at: number): void {
    this.phase = 'ended';
    this.size = this.display.point.size;
    for (const resolve of this.awaitingAcceptance.splice(0)) resolve();
    this.observer.ended(exitCode, at);
  }
}
