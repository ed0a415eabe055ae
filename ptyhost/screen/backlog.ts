import type { Emulator } from './emulator';
import { lineBreakFromEnd } from './lines';
import { paintsOver } from './redraws';
import type { Run } from './scanner';
import { ESC, renditionEnd } from './sequence';

/** About what the emulator takes in five milliseconds. */
export const STEP_BYTES = 128 * 1024;
/** Output that draws waits up to this much, in the hope that later frames paint over it. */
const MAX_DRAWING_BYTES = 256 * 1024;
/** A few frames of a large, colourful screen. */
const LAST_FRAMES_BYTES = 48 * 1024;
/** Lines wait until a scrollback of them follows, unless they are so long that catching up would stall. */
const MAX_BYTES_A_LINE = 512;
const MAX_FLOWING_BYTES = 8 * 1024 * 1024;
/** Smaller runs are joined, so that echoed keys neither make a long list nor pin large buffers. */
const SMALL_RUN_BYTES = 1024;

/** Output that the emulator has not seen yet, and in a flood mostly never will. */
export class Backlog {
  /** All that comes before the flowing runs. */
  private readonly drawing = new Runs();
  private readonly flowing = new Runs();
  /** Output to emulate before trying again to prove that frames can be skipped. */
  private distrust = 0;

  /** `emulator` wakes it. */
  constructor(private readonly emulator: () => Emulator) {}

  get runs(): Run[] {
    return [...this.drawing.list, ...this.flowing.list];
  }

  get isEmpty(): boolean {
    return this.drawing.bytes + this.flowing.bytes === 0;
  }

  add(run: Run): void {
    if (!run.flowing) for (const earlier of this.flowing.takeAll()) this.drawing.push(earlier);
    (run.flowing ? this.flowing : this.drawing).push(run);
  }

  /** Keeps the backlog bounded, with work in proportion to the `added` bytes. */
  limit(added: number, scrollback: number, rows: number): void {
    if (this.drawing.bytes > MAX_DRAWING_BYTES) this.skipFrames();
    // After this many lines every row is a new one, and so is every row of the scrollback.
    const enough = scrollback + 2 * rows + 2;
    const canSkip = () => this.flowing.lines - (this.flowing.list[0]?.lines ?? 0) >= enough;
    const room = () => Math.min(STEP_BYTES + this.flowing.lines * MAX_BYTES_A_LINE, MAX_FLOWING_BYTES);
    const isFull = () => this.drawing.bytes > MAX_DRAWING_BYTES || this.flowing.bytes > room();
    for (let budget = 2 * added; budget > 0 && (isFull() || (canSkip() && this.drawing.bytes > 0)); ) {
      budget -= this.emulateNext(budget);
    }
    if (this.drawing.bytes > 0 || !canSkip()) return;
    const emulator = this.emulator();
    while (canSkip()) {
      if (emulator.scrollsWhole) emulator.write(penAfter([this.flowing.shift().bytes], emulator));
      else this.emulateNext(0);
    }
  }

  /** Emulates about `budget` bytes, or all. */
  catchUp(budget = Number.POSITIVE_INFINITY): void {
    for (let left = budget; left > 0 && !this.isEmpty; ) left -= this.emulateNext(STEP_BYTES);
  }

  /**
   * If the backlog ends in a flood of lines, returns the few bytes that give the same visible rows
   * as all of it, and the same rows `above` them, for a copy of the emulator.
   */
  shortCut(rows: number, above: number): Buffer | undefined {
    const wanted = above + 2 * rows + 2;
    if (this.flowing.lines < 4 * wanted) return undefined;
    while (this.drawing.bytes > 0) this.emulateNext(STEP_BYTES);
    if (!this.emulator().scrollsWhole) return undefined;
    const earlier = this.flowing.list.map((run) => run.bytes);
    let first = earlier.length;
    for (let lines = 0; lines < wanted; ) lines += this.flowing.list[--first]?.lines ?? wanted;
    const last = Buffer.concat(earlier.splice(first));
    const cut = lineBreakFromEnd(last, wanted);
    return Buffer.concat([
      penAfter([...earlier, last.subarray(0, cut)], this.emulator()),
      last.subarray(cut),
    ]);
  }

  /** Emulates a run, with those that flow on from it up to about `most` bytes. Returns how many. */
  private emulateNext(most: number): number {
    const runs = this.drawing.bytes > 0 ? this.drawing : this.flowing;
    const first = runs.shift();
    const bytes = first.flowing ? Buffer.concat([first.bytes, ...runs.takeFlowing(most)]) : first.bytes;
    if (first.flowing) this.emulator().writeLines(bytes);
    else this.emulator().write(bytes);
    this.distrust -= bytes.length;
    return bytes.length;
  }

  private skipFrames(): void {
    if (this.distrust > 0) return;
    const emulator = this.emulator();
    const earlier = this.drawing.list.map((run) => run.bytes);
    const later: Buffer[] = [];
    for (let length = 0; length < LAST_FRAMES_BYTES; length += later[0]?.length ?? 0)
      later.unshift(...earlier.splice(-1));
    const [edge = Buffer.alloc(0)] = later;
    const cut = edge.toString('latin1').search(/\x1b\[\d*(?:;\d*)?H/);
    earlier.push(edge.subarray(0, cut));
    later[0] = edge.subarray(cut);
    if (cut < 0 || !emulator.scrollsWhole || !paintsOver(emulator.core, earlier, later)) {
      this.distrust = MAX_DRAWING_BYTES;
      return;
    }
    emulator.write(penAfter(earlier, emulator));
    this.drawing.takeAll();
    for (const bytes of later) this.drawing.push({ bytes, lines: 0, flowing: false });
  }
}

class Runs {
  list: Run[] = [];
  bytes = 0;
  lines = 0;

  push(run: Run): void {
    this.bytes += run.bytes.length;
    this.lines += run.lines;
    const last = this.list.at(-1);
    if (last && last.bytes.length + run.bytes.length < SMALL_RUN_BYTES) {
      const bytes = Buffer.concat([last.bytes, run.bytes]);
      this.list[this.list.length - 1] = {
        bytes,
        lines: last.lines + run.lines,
        flowing: last.flowing && run.flowing,
      };
    } else {
      this.list.push(run);
    }
  }

  shift(): Run {
    const run = this.list.shift();
    if (!run) throw new Error('The backlog is empty.');
    this.bytes -= run.bytes.length;
    this.lines -= run.lines;
    return run;
  }

  takeFlowing(most: number): Buffer[] {
    const left = this.bytes - most;
    const taken: Buffer[] = [];
    while (this.bytes > left && this.list[0]?.flowing) taken.push(this.shift().bytes);
    return taken;
  }

  takeAll(): Run[] {
    this.bytes = this.lines = 0;
    return this.list.splice(0);
  }
}

/** The sequences in skipped output that decide the pen after it: those since the last full reset. */
function penAfter(skipped: Buffer[], { core }: Emulator): Buffer {
  const escaped = skipped.filter((bytes) => bytes.includes(ESC));
  // Looking for a return to ASCII takes long in coloured text, and is needless where that is the charset already.
  const charset =
    core._charsetService.charsets[0] && escaped.some((bytes) => bytes.includes('\x1b(B')) ? '\x1b(B' : '';
  const renditions: string[] = [];
  search: for (const bytes of escaped.reverse()) {
    for (let at = bytes.lastIndexOf(ESC); at >= 0; at = at > 0 ? bytes.lastIndexOf(ESC, at - 1) : -1) {
      const end = renditionEnd(bytes, at);
      if (end < 0) continue;
      const rendition = bytes.toString('latin1', at, end);
      renditions.push(rendition);
      if (/^\x1b\[0*[;m]/.test(rendition)) break search;
    }
  }
  return Buffer.from(charset + renditions.reverse().join(''), 'latin1');
}
