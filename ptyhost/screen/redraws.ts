import { CR, CSI, ESC, LF, leavesCellsAlone, parseSequence } from './sequence';
import { Ruler } from './widths';
import { type Core, visibleLines, widthAt } from './xterm';

const SEMICOLON = 0x3b;
const [SGR, CUP, EL, ED] = Buffer.from('mHKJ');

/**
 * Follows the cursor through output that draws in place, many times faster than the emulator, to
 * prove that later frames paint over all that earlier ones did. It gives up at anything that may
 * wrap, scroll or change a mode.
 */
class Tracer {
  /** For each row, the column after the last one that was written. */
  readonly touched: Uint16Array;
  /** For each row, the column up to which every one was written. */
  readonly covered: Uint16Array;

  constructor(
    private readonly core: Core,
    private x: number,
    private y: number,
  ) {
    this.touched = new Uint16Array(core.rows);
    this.covered = new Uint16Array(core.rows);
  }

  /** False if it gave up. */
  trace(bytes: Buffer): boolean {
    const { rows } = this.core;
    const ruler = new Ruler(this.core);
    let at = 0;
    while (at < bytes.length) {
      at = ruler.measure(bytes, at);
      if (ruler.cells > 0 && !this.write(this.y, this.x, this.x + ruler.cells)) return false;
      this.x += ruler.cells;
      if (at === bytes.length) break;
      const byte = bytes[at++];
      if (byte === CR) this.x = 0;
      else if (byte === LF && this.y + 1 < rows && this.x < this.core.cols) this.y++;
      else if (byte === ESC) at = this.sequence(bytes, at);
      else return false;
      if (at < 0) return false;
    }
    return true;
  }

  /** Returns the index after the sequence, or -1. */
  private sequence(bytes: Buffer, start: number): number {
    if (bytes[start] !== CSI) return bytes.toString('latin1', start, start + 2) === '(B' ? start + 2 : -1;
    let end = start + 1;
    while ((bytes[end] ?? 0xff) < 0x40) end++;
    const final = bytes[end];
    if (final === SGR && (bytes[start + 1] as number) > 0x2f) return end + 1;
    const { rows, cols } = this.core;
    if (final === CUP) {
      const place = [0, 0];
      for (let at = start + 1, index = 0; at < end; at++) {
        const digit = (bytes[at] as number) - 0x30;
        if (bytes[at] === SEMICOLON && index === 0) index++;
        else if (digit >= 0 && digit <= 9) place[index] = (place[index] as number) * 10 + digit;
        else return -1;
      }
      this.y = Math.min(place[0] || 1, rows) - 1;
      this.x = Math.min(place[1] || 1, cols) - 1;
    } else if ((final === EL || final === ED) && end === start + 1) {
      this.write(this.y, this.x, cols);
      if (final === ED) for (let row = this.y + 1; row < rows; row++) this.write(row, 0, cols);
    } else if (final === EL && end === start + 2 && bytes[start + 1] === 0x32) {
      this.write(this.y, 0, cols);
    } else if (!leavesCellsAlone(parseSequence(bytes.subarray(start - 1, end + 1)))) {
      return -1;
    }
    return end + 1;
  }

  private write(row: number, from: number, to: number): boolean {
    if (to > this.core.cols) return false;
    if (to > (this.touched[row] as number)) this.touched[row] = to;
    if (from <= (this.covered[row] as number) && to > (this.covered[row] as number)) this.covered[row] = to;
    return true;
  }
}

/** Whether `later`, which starts by placing the cursor, leaves no trace of `earlier` but its pen. */
export function paintsOver(core: Core, earlier: Buffer[], later: Buffer[]): boolean {
  const { x, y } = core.buffers.active;
  const lines = visibleLines(core);
  const plain = !core.coreService.modes.insertMode && !core.optionsService.rawOptions.convertEol;
  const remembers = lines.some((line) => line.isWrapped || line.marks);
  if (!plain || remembers) return false;
  const first = new Tracer(core, x, y);
  if (!earlier.every((bytes) => first.trace(bytes))) return false;
  const second = new Tracer(core, 0, 0);
  later.every((bytes) => second.trace(bytes));
  return lines.every((line, row) => {
    const touched = first.touched[row] as number;
    // Writing over half of a wide character blanks the other half.
    const spoiled = touched > 0 && widthAt(line, touched - 1) === 2 ? 1 : 0;
    return (second.covered[row] as number) >= Math.min(touched + spoiled, core.cols);
  });
}
