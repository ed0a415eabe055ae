import { sameSize } from '../protocol/size';
import type { Size } from '../protocol/terminal';
import { Backlog, STEP_BYTES } from './backlog';
import { owned } from './blocks';
import { type Checkpoint, decodeCheckpoint, encodeCheckpoint } from './checkpoint';
import { Emulator, type Frozen } from './emulator';
import type { ScreenEvent } from './events';
import { History } from './history';
import { glimpse, type PictureMark, picture, type Scene, snapshot } from './pictures';
import { recognize } from './queries';
import { type Run, Scanner } from './scanner';
import type { Sequence } from './sequence';
import { follow, initialSettings, type Settings } from './settings';
import { coloredText, plainText } from './text';
import { DEFAULT_TRAITS, mergeTraits, type Traits, UNANSWERED } from './traits';
import type { UnicodeVersion } from './xterm';

export type { PictureMark };

/** Titles, folders, notifications, command marks and agent status. */
const REPORTED_OSC = new Set([0, 1, 2, 7, 9, 133, 633, 777, 7501]);
/** The backlog is skipped and emulated a run at a time, so runs stay short. */
const CHUNK_BYTES = 64 * 1024;

/** One terminal's screen: everything that its program's output has left behind. */
export class Screen {
  private currentSize: Size;
  private unicode: UnicodeVersion;
  private traits: Traits;
  /** The answers so far to the latest probe. */
  private heard: Partial<Traits> = {};
  private emulation: Emulator | Frozen;
  private readonly settings: Settings;
  private readonly history: History;
  private readonly scanner: Scanner;
  private readonly backlog = new Backlog(() => this.wake());
  private events: ScreenEvent[] = [];

  private constructor(saved: Checkpoint) {
    this.currentSize = saved.size;
    this.unicode = saved.unicode;
    this.traits = saved.traits;
    this.emulation = saved.frozen;
    this.settings = saved.settings;
    this.history = new History(saved.size.columns, saved.history.state, saved.history.blocks);
    for (const run of saved.backlog) this.backlog.add(run);
    this.scanner = new Scanner(
      {
        run: (run, offset) => this.onRun(run, offset),
        bell: (offset) => this.events.push({ kind: 'bell', offset }),
        sequence: (sequence, bytes, offset) => this.onSequence(sequence, bytes, offset),
      },
      saved.scanner.state,
      saved.scanner.held,
    );
  }

  static create(size: Size, scrollback: number): Screen {
    return new Screen({
      size,
      unicode: '11',
      traits: DEFAULT_TRAITS,
      settings: initialSettings(),
      scanner: { state: { offset: 0, dropped: 0 }, held: Buffer.alloc(0) },
      history: { state: History.initialState(scrollback), blocks: [] },
      frozen: { paint: Buffer.alloc(0), continued: false },
      backlog: [],
    });
  }

  /** The screen stays parked. Throws on an unknown version or damage. */
  static restore(checkpoint: Uint8Array): Screen {
    return new Screen(decodeCheckpoint(checkpoint));
  }

  get size(): Size {
    return this.currentSize;
  }

  get title(): string {
    return this.settings.title;
  }

  /** Raw bytes written over the terminal's life. */
  get offset(): number {
    return this.scanner.offset;
  }

  /** `offset`, less the unfinished sequence or character that is held back. */
  get settled(): number {
    return this.scanner.settled;
  }

  /** May keep references to `bytes`. */
  write(bytes: Buffer): ScreenEvent[] {
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES)
      this.scanner.write(bytes.subarray(at, at + CHUNK_BYTES));
    const { events } = this;
    this.events = [];
    return events;
  }

  resize(size: Size): void {
    if (sameSize(size, this.size)) return;
    this.current().resize(size, this.history);
    this.currentSize = size;
  }

  setScrollback(lines: number): void {
    if (lines === this.history.limit) return;
    this.backlog.catchUp();
    this.history.setLimit(lines);
  }

  setUnicodeVersion(version: UnicodeVersion): void {
    if (version === this.unicode) return;
    this.current().setUnicodeVersion(version);
    this.unicode = version;
  }

  /** Takes in what a viewer's real terminal said about itself. */
  learn(traits: Partial<Traits>): void {
    this.heard = mergeTraits(this.heard, traits);
    // DA2 is the last thing that only the probe asks for, so what has no answer by then never will.
    const isComplete = traits.secondaryAttributes !== undefined;
    this.traits = mergeTraits(this.traits, isComplete ? { ...UNANSWERED, ...this.heard } : traits);
    if (isComplete) this.heard = {};
  }

  /** As VS Code's Clear: the scrollback goes, and the cursor's line moves to the top. */
  clear(): void {
    this.current().clear();
  }

  /**
   * The bytes that bring a terminal of the same size, in any state, to this one's at `settled`.
   * `keepScrollback` is for the first paint on a user's own tty.
   */
  snapshot(options: { keepScrollback?: boolean } = {}): Buffer {
    return snapshot(this.scene(), options.keepScrollback ?? false);
  }

  /** For a viewer of any size. With the mark of its last picture, only new scrollback is sent. */
  picture(size: Size, previous?: PictureMark): { bytes: Buffer; mark: PictureMark } {
    return picture(this.scene(), size, previous);
  }

  /** The visible rows and input modes alone, which is cheap even in a flood. A snapshot must follow. */
  glimpse(size: Size): Buffer {
    return glimpse(this.latest().core, this.settings, size);
  }

  text(options: { scrollback?: boolean } = {}): string {
    if (!options.scrollback) return plainText(this.latest().core, this.history, 0);
    return plainText(
      this.current().core,
      this.history,
      this.settings.alternate ? 0 : Number.POSITIVE_INFINITY,
    );
  }

  /** The visible rows and some `above` them, as text and colours alone. A few are cheap even in a flood. */
  coloredText(above = 0): string {
    const { core, history } = this.latest(above);
    return coloredText(core, history, above);
  }

  /** The whole scrollback and the visible rows, whichever screen is active. */
  searchableText(): string {
    return plainText(this.current().core, this.history, Number.POSITIVE_INFINITY);
  }

  /** Emulates nothing: the backlog is saved as it is. */
  checkpoint(): Buffer {
    return encodeCheckpoint({
      size: this.size,
      unicode: this.unicode,
      traits: this.traits,
      settings: this.settings,
      scanner: this.scanner.save(),
      history: this.history.save(),
      frozen: this.frozen(),
      backlog: this.backlog.runs,
    });
  }

  /** Takes one short step towards the compact idle form, and says whether it is reached. */
  park(): boolean {
    this.backlog.catchUp(STEP_BYTES);
    if (!this.backlog.isEmpty) return false;
    if (this.emulation instanceof Emulator) {
      const { paint, continued } = this.emulation.freeze();
      this.emulation = { paint: owned(paint), continued };
      this.history.seal();
    }
    return true;
  }

  private onRun(run: Run, offset: number): void {
    const inside = this.events.findLastIndex((event) => event.offset < offset) + 1;
    this.events.splice(inside, 0, { kind: 'output', offset, bytes: run.bytes });
    this.backlog.add(run);
    this.backlog.limit(run.bytes.length, this.settings.alternate ? 0 : this.history.limit, this.size.rows);
  }

  private onSequence(sequence: Sequence, bytes: Buffer, offset: number): (() => void) | undefined {
    follow(this.settings, sequence);
    const answer = recognize(sequence);
    if (answer === 'ask') return () => this.events.push({ kind: 'question', offset, bytes });
    if (answer) {
      const { size, settings, traits } = this;
      return () => {
        const text = answer({ size, settings, traits, core: () => this.latest().core });
        if (text) this.events.push({ kind: 'answer', offset, bytes: Buffer.from(text) });
      };
    }
    if (sequence.kind !== 'osc') return undefined;
    const { code, data } = sequence;
    if (REPORTED_OSC.has(code) || (code === 1337 && data.startsWith('CurrentDir='))) {
      this.events.push({ kind: 'osc', offset, code, data });
    }
    return undefined;
  }

  private wake(): Emulator {
    if (!(this.emulation instanceof Emulator)) {
      this.emulation = new Emulator(this.size, this.unicode, this.emulation, this.history);
    }
    return this.emulation;
  }

  private frozen(): Frozen {
    return this.emulation instanceof Emulator ? this.emulation.freeze() : this.emulation;
  }

  private current(): Emulator {
    this.backlog.catchUp();
    return this.wake();
  }

  /** Right in the visible rows, so many `above` them, the cursor and the pen. In a flood it is a throwaway copy. */
  private latest(above = 0): Scene {
    const { size, settings } = this;
    const kept = settings.alternate ? 0 : Math.min(above, this.history.limit);
    const lastLines = this.backlog.shortCut(size.rows, kept);
    if (!lastLines) return this.scene();
    const history = kept > 0 ? new History(size.columns, History.initialState(kept)) : undefined;
    const copy = new Emulator(size, this.unicode, this.frozen(), history);
    copy.writeLines(lastLines);
    return { core: copy.core, history: history ?? this.history, settings };
  }

  private scene(): Scene {
    return { core: this.current().core, history: this.history, settings: this.settings };
  }
}
