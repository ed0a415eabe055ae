import { CR, ESC, LF, renditionEnd } from './sequence';
import type { Ruler } from './widths';

/** `ESC ( B`, which `tput sgr0` sends with each reset. */
const [PARENTHESIS, ASCII] = Buffer.from('(B');

const COLORED = 1;
const INTENSE = 2;
const OTHERWISE_STYLED = 4;

/**
 * If the line at `start` can go into the history as it is, returns how many cells it takes; else -1.
 * Such a line holds only characters and SGR, fits in a row, and ends with a plain pen and CR LF.
 */
export function measurePlainLine(ruler: Ruler, bytes: Buffer, start: number, columns: number): number {
  let cells = 0;
  let pen = 0;
  for (let at = start; ; ) {
    at = ruler.measure(bytes, at);
    cells += ruler.cells;
    if (bytes[at] !== ESC)
      return bytes[at] === CR && bytes[at + 1] === LF && pen === 0 && cells <= columns ? cells : -1;
    if (bytes[at + 1] === PARENTHESIS && bytes[at + 2] === ASCII) {
      at += 3;
      continue;
    }
    const end = renditionEnd(bytes, at);
    if (end < 0) return -1;
    pen = penAfter(pen, bytes, at + 2, end - 1);
    at = end;
  }
}

/** Knows the usual ways in which logs end a style. Any other counts as leaving one on. */
function penAfter(pen: number, bytes: Buffer, from: number, to: number): number {
  let param = 0;
  for (let at = from; at < to; at++) {
    const digit = (bytes[at] as number) - 0x30;
    if (digit > 9) return OTHERWISE_STYLED;
    param = param * 10 + digit;
  }
  if (param === 0) return 0;
  if (param === 1 || param === 2) return pen | INTENSE;
  if (param === 22) return pen & ~INTENSE;
  if (param === 39) return pen & ~COLORED;
  return (param >= 30 && param <= 37) || (param >= 90 && param <= 97) ? pen | COLORED : OTHERWISE_STYLED;
}

/** The index of the CR LF that is the `count`th from the end, or -1 if there are fewer. */
export function lineBreakFromEnd(bytes: Buffer, count: number): number {
  let left = count;
  for (let at = bytes.length - 1; at > 0; at--) {
    if (bytes[at] === LF && bytes[at - 1] === CR && --left === 0) return at - 1;
  }
  return -1;
}
