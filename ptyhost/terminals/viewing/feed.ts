import type { JournalPoint } from '../../protocol/keeper';
import type { Events } from '../../protocol/messages';
import { sameSize } from '../../protocol/size';
import type { Size } from '../../protocol/terminal';
import type { Screen } from '../../screen/screen';
import type { Display } from '../running/display';

/** Output on its way to one tty. Small, because Ctrl-C shows only after all of it has. */
const WINDOW_BYTES = 128 * 1024;
/** In base64, about what a socket yields in one read. */
const PIECE_BYTES = 45 * 1024;
/** The pace of pictures for a viewer of another size. */
const FRAME_MS = 40;
/** While skipping, the flood is measured at this pace, and is over when two steps each bring less than this much. */
const FLOOD_STEP_MS = 15;
const FLOOD_STEP_BYTES = 8 * 1024;
const GLIMPSE_MS = 100;

type PictureMark = ReturnType<Screen['picture']>['mark'];

type Mode =
  | { kind: 'unpainted' }
  /** Gets the program's own bytes. */
  | { kind: 'live'; offset: number }
  /** Fell behind in a flood: gets glimpses, and a repaint when the flood is over. */
  | { kind: 'skipping'; measuredAt: number; glimpsedAt: number; wasQuiet?: boolean }
  /** Has another size than the program: gets pictures. */
  | { kind: 'cropped'; mark: PictureMark; point: JournalPoint };

/** At a line's end, and so between sequences. Negative if all that is left makes one piece. */
const pieceEnd = (bytes: Buffer) => bytes.indexOf('\r\n', PIECE_BYTES);

export interface FeedSource {
  readonly display: Display;
  /** The size that the program has, or is about to get. */
  readonly size: Size;
}

/** Decides what one viewer is sent next. It never holds the program back, and never queues. */
export class Feed {
  private mode: Mode = { kind: 'unpainted' };
  private unshown = 0;
  private stopped = false;
  private pause: NodeJS.Timeout | undefined;

  constructor(
    private readonly source: FeedSource,
    private viewerSize: Size,
    /** The viewer's tty has the user's own scrollback, which its first paint must not erase. */
    private keepScrollback: boolean,
    private readonly emit: (output: Events['viewer/output']) => void,
    private readonly onCaughtUp: () => void,
  ) {}

  get size(): Size {
    return this.viewerSize;
  }

  set size(size: Size) {
    if (this.mode.kind === 'cropped' && !sameSize(size, this.viewerSize)) this.mode = { kind: 'unpainted' };
    this.viewerSize = size;
  }

  get isBehind(): boolean {
    return this.mode.kind === 'live' && this.source.display.recent.read(this.mode.offset, 1) !== undefined;
  }

  resumeAt(offset: number): void {
    if (this.source.display.canResumeAt(offset)) this.mode = { kind: 'live', offset };
  }

  repaint(): void {
    this.mode = { kind: 'unpainted' };
    this.pump();
  }

  /** Sends bytes that are not the program's. Output always stops between sequences, so they fit in anywhere. */
  interject(bytes: Buffer): void {
    this.send(bytes);
  }

  shown(bytes: number): void {
    this.unshown = Math.max(0, this.unshown - bytes);
    this.pump();
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.pause);
  }

  pump(): void {
    while (!this.stopped && !this.pause && this.unshown < WINDOW_BYTES) {
      if (!this.step()) return;
    }
  }

  /** Returns whether there may be more to do. */
  private step(): boolean {
    const { display, size } = this.source;
    const { mode } = this;
    if (!sameSize(this.viewerSize, size)) return this.crop();
    if (mode.kind === 'skipping') return this.skip(mode);
    if (mode.kind !== 'live') return this.paint();
    if (!display.recent.covers(mode.offset)) {
      this.mode = { kind: 'skipping', measuredAt: display.point.offset, glimpsedAt: 0 };
      return this.wait(FLOOD_STEP_MS);
    }
    const output = display.recent.read(mode.offset, WINDOW_BYTES - this.unshown);
    if (!output) return this.caughtUp();
    mode.offset = output.end;
    this.send(output.bytes);
    return true;
  }

  private paint(): boolean {
    const { display, size } = this.source;
    // The keeper's word that it has resized brings the next turn.
    if (!sameSize(display.point.size, size)) return false;
    let rest = display.use((screen) => screen.snapshot({ keepScrollback: this.keepScrollback }));
    this.keepScrollback = false;
    this.mode = { kind: 'unpainted' };
    // In pieces, which the viewer can show while the next are on their way. Only the last has an offset.
    for (let end = pieceEnd(rest); end > 0; end = pieceEnd(rest)) {
      this.send(rest.subarray(0, end));
      rest = rest.subarray(end);
    }
    this.mode = { kind: 'live', offset: display.settled };
    this.send(rest, size);
    return true;
  }

  private skip(mode: Extract<Mode, { kind: 'skipping' }>): boolean {
    const { display } = this.source;
    const isQuiet = display.point.offset - mode.measuredAt < FLOOD_STEP_BYTES;
    if (isQuiet && mode.wasQuiet) return this.paint();
    mode.wasQuiet = isQuiet;
    mode.measuredAt = display.point.offset;
    // The first quiet step shows the prompt, which would otherwise wait behind the whole scrollback.
    if (isQuiet || performance.now() - mode.glimpsedAt >= GLIMPSE_MS) {
      this.send(display.use((screen) => screen.glimpse(this.viewerSize)));
      mode.glimpsedAt = performance.now();
    }
    return this.wait(FLOOD_STEP_MS);
  }

  private crop(): boolean {
    const { display } = this.source;
    const last = this.mode.kind === 'cropped' ? this.mode : undefined;
    if (last?.point === display.point) return this.caughtUp();
    const { bytes, mark } = display.use((screen) => screen.picture(this.viewerSize, last?.mark));
    this.keepScrollback = false;
    this.mode = { kind: 'cropped', mark, point: display.point };
    this.send(bytes);
    return this.wait(FRAME_MS);
  }

  private caughtUp(): false {
    this.onCaughtUp();
    return false;
  }

  private wait(milliseconds: number): false {
    this.pause = setTimeout(() => {
      this.pause = undefined;
      this.pump();
    }, milliseconds);
    return false;
  }

  private send(bytes: Buffer, paintedFor?: Size): void {
    this.unshown += bytes.length;
    const offset = this.mode.kind === 'live' ? this.mode.offset : undefined;
    this.emit({ data: bytes.toString('base64'), offset, paintedFor });
  }
}
