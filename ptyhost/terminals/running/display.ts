import type { JournalPoint } from '../../protocol/keeper';
import type { Settings } from '../../protocol/settings';
import type { Size } from '../../protocol/terminal';
import type { ScreenEvent } from '../../screen/events';
import { Screen } from '../../screen/screen';
import type { Traits } from '../../screen/traits';
import { type Log, traceOf } from '../../system/log';
import { RecentOutput } from './recent-output';

const NO_CHECKPOINT = Buffer.alloc(0);

/** A screen at its place in the keeper's journal. A fault in it costs this one picture and nothing else. */
export class Display {
  readonly recent = new RecentOutput();
  /** Replaced at every change. */
  point: JournalPoint;
  /** Output before the last resize was laid out for another size, so no new viewer resumes within it. */
  private resizedAt = 0;
  /** A new host reads a checkpoint only when its screen is first needed. */
  private state: Screen | Buffer;

  constructor(
    size: Size,
    private settings: Settings,
    private readonly firstColors: Traits['colors'],
    private readonly log: Log,
  ) {
    this.point = { resizes: 0, offset: 0, size };
    this.state = NO_CHECKPOINT;
  }

  get isUnread(): boolean {
    return !(this.state instanceof Screen);
  }

  /** The offset of what the screen shows, which lies before any escape sequence that is unfinished. */
  get settled(): number {
    return this.point.offset - (this.screen.offset - this.screen.settled);
  }

  canResumeAt(offset: number): boolean {
    return offset >= this.resizedAt && offset <= this.settled && this.recent.covers(offset);
  }

  use<T>(action: (screen: Screen) => T): T {
    try {
      return action(this.screen);
    } catch (error) {
      this.log(`a screen failed and starts again blank: ${traceOf(error)}`);
      this.state = this.blank();
      return action(this.screen);
    }
  }

  restore(point: JournalPoint, checkpoint: Buffer = NO_CHECKPOINT): void {
    this.point = point;
    this.state = checkpoint;
  }

  /** The events carry the pty's offsets, which differ from the screen's own once it has started again. */
  write(bytes: Buffer): ScreenEvent[] {
    const events = this.use((screen) => screen.write(bytes));
    this.passOver(bytes.length);
    for (const event of events) {
      event.offset += this.point.offset - this.screen.offset;
      if (event.kind === 'output') this.recent.add(event);
    }
    return events;
  }

  /** Counts output without showing it. */
  passOver(bytes: number): void {
    this.point = { ...this.point, offset: this.point.offset + bytes };
  }

  resize(size: Size): void {
    this.use((screen) => screen.resize(size));
    this.point = { ...this.point, resizes: this.point.resizes + 1, size };
    this.resizedAt = this.settled;
  }

  configure(settings: Settings): void {
    this.settings = settings;
    if (!this.isUnread) this.use((screen) => this.configured(screen));
  }

  private get screen(): Screen {
    if (this.state instanceof Screen) return this.state;
    const checkpoint = this.state;
    try {
      this.state = checkpoint.length > 0 ? this.configured(Screen.restore(checkpoint)) : this.blank();
    } catch (error) {
      this.log(`a checkpoint cannot be read, so its screen starts blank: ${traceOf(error)}`);
      this.state = this.blank();
    }
    this.recent.restartAt(this.settled);
    return this.state;
  }

  private blank(): Screen {
    const screen = Screen.create(this.point.size, this.settings.scrollback);
    screen.learn({ colors: this.firstColors });
    return this.configured(screen);
  }

  private configured(screen: Screen): Screen {
    screen.setScrollback(this.settings.scrollback);
    screen.setUnicodeVersion(this.settings.unicodeVersion);
    return screen;
  }
}
