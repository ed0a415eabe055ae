import { changePen, PLAIN } from './pen';
import { SPACE } from './sequence';
import {
  Background,
  backgroundAt,
  CELL_WORDS,
  Content,
  type Extended,
  hasContent,
  type Line,
  type Mark,
  widthAt,
} from './xterm';

/** How a painted row ended, which decides what the next needs in order to wrap from it. */
export interface Seam {
  /** Where the cursor is. */
  cells: number;
  /** The background of the blank cells from there on. */
  fill: number;
}

const NO_MARKS: Mark[] = [];

/**
 * Collects the bytes that paint rows of cells. Text is painted by printing alone, and wraps by
 * itself, so the same bytes reflow in a terminal of another width. Each row ends with a plain pen.
 */
export class Canvas {
  length = 0;
  private bytes = Buffer.alloc(0);
  private pen = PLAIN;

  get painted(): Buffer {
    return this.bytes.subarray(0, this.length);
  }

  write(data: string | Buffer): void {
    if (typeof data === 'string') {
      this.reserve(data.length * 3);
      this.writeText(data);
    } else {
      this.reserve(data.length);
      this.length += data.copy(this.bytes, this.length);
    }
  }

  /** A loop beats `Buffer.copy` on something as short as a row. */
  copy(source: Buffer, from: number, to: number): void {
    this.reserve(to - from);
    const { bytes } = this;
    let { length } = this;
    for (let at = from; at < to; at++) bytes[length++] = source[at] as number;
    this.length = length;
  }

  /** Leads from the end of one row to the start of `next`. */
  join(seam: Seam, next: Line | undefined, columns: number): void {
    if (!next?.isWrapped) {
      this.write('\r\n');
      return;
    }
    // A wide character wraps by itself from the last column.
    const padding = columns - seam.cells - (widthAt(next, 0) === 2 ? 1 : 0);
    if (padding <= 0) return;
    this.usePen(0, seam.fill);
    this.write(' '.repeat(padding));
    this.usePen(0, 0);
  }

  /** Paints columns `from` to `to` on an empty row. Blank cells before the last character become spaces. */
  row(line: Line, from: number, to: number, marks = NO_MARKS): Seam {
    // Only a character makes a row wrap.
    const end = Math.max(contentEnd(line, from, to), line.isWrapped ? from + 1 : from);
    let column = from;
    for (const mark of marks) {
      column = this.cells(line, column, Math.min(mark.column, end), to);
      this.write(mark.sequence);
    }
    column = this.cells(line, column, end, to);
    const seam = this.blankEnd(line, column, to);
    this.usePen(0, 0);
    return seam;
  }

  character(line: Line, column: number, columns: number): void {
    this.cells(line, column, column + 1, columns);
    this.usePen(0, 0);
  }

  /** Returns the column reached, which is past `end` if that halves a wide character. */
  private cells(line: Line, start: number, end: number, edge: number): number {
    const data = line._data;
    let column = start;
    while (column < end) {
      const at = column * CELL_WORDS;
      const content = data[at] as number;
      const bg = data[at + 2] as number;
      const width = content >> Content.WIDTH_SHIFT;
      this.reserve(1);
      if ((content & Content.ANY) === 0 || (width !== 1 && !isPrintable(line, column, edge))) {
        this.usePen(0, backgroundAt(line, column++));
        this.bytes[this.length++] = SPACE;
        continue;
      }
      const extended = bg & Background.EXTENDED ? line._extendedAttrs[column] : undefined;
      this.usePen(data[at + 1] as number, bg, extended);
      if ((content & Content.ANY) < 0x80) {
        this.bytes[this.length++] = content & 0x7f;
      } else {
        // A combining character in a cell of its own joins the one before unless a sequence parts them.
        if (width === 0) this.write(changePen(this.pen, this.pen));
        const combined = content & Content.COMBINED;
        this.write(
          combined ? (line._combined[column] ?? ' ') : String.fromCodePoint(content & Content.CODE_POINT),
        );
      }
      column += width || 1;
    }
    return column;
  }

  private blankEnd(line: Line, start: number, to: number): Seam {
    let cells = start;
    let fill = start < to ? backgroundAt(line, start) : 0;
    for (let column = start + 1; column < to; column++) {
      if (backgroundAt(line, column) === fill) continue;
      this.usePen(0, fill);
      this.write(`\x1b[${column - cells}X\x1b[${column - cells}C`);
      cells = column;
      fill = backgroundAt(line, column);
    }
    // A row that scrolls in by wrapping starts out in the background of its first character.
    if (cells < to && (fill !== 0 || (line.isWrapped && backgroundAt(line, 0) !== 0))) {
      this.usePen(0, fill);
      this.write('\x1b[K');
    }
    return { cells, fill };
  }

  private usePen(fg: number, bg: number, extended?: Extended): void {
    const { pen } = this;
    if (fg === pen.fg && bg === pen.bg && extended === pen.extended) return;
    this.pen = { fg, bg, extended };
    this.write(changePen(pen, this.pen));
    this.reserve(1);
  }

  /** Faster than `Buffer.write` on the few characters that most calls bring. */
  private writeText(text: string): void {
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code >= 0x80) {
        this.length += this.bytes.write(text.slice(index), this.length);
        return;
      }
      this.bytes[this.length++] = code;
    }
  }

  private reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const larger = Buffer.allocUnsafeSlow(Math.max(this.length + count, this.length * 2, 1024));
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
  }
}

/**
 * Makes painted rows safe for another width. A blank end of several colours is painted by moving
 * the cursor, which would erase a character of a row that now ends at the edge. The last row is left
 * as it is, since it always has today's width.
 */
export function forAnyWidth(painted: Buffer): Buffer {
  if (!painted.includes('X\x1b[')) return painted;
  const blanks = /\x1b\[\d+X\x1b\[(\d+)C(?=(?:\x1b\[[\d;]*[mXCK])*(\r\n|[^\x1b]|\x1b\]))/g;
  const text = painted
    .toString('latin1')
    .replace(blanks, (_, count, next) => (next === '\r\n' ? '' : ' '.repeat(count)));
  return Buffer.from(text, 'latin1');
}

/** The column after the last character. */
export function contentEnd(line: Line, from: number, to: number): number {
  let end = to;
  while (end > from && !hasContent(line, end - 1)) end--;
  return end > from && end < to && widthAt(line, end - 1) === 2 ? end + 1 : end;
}

/** False for half a wide character, and for a combining character that would have to cause a wrap. */
function isPrintable(line: Line, column: number, edge: number): boolean {
  if (widthAt(line, column) === 0) return column > 0 || !line.isWrapped;
  return column + 1 < edge;
}
