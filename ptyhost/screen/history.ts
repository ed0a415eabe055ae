import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { Canvas, forAnyWidth, type Seam } from './canvas';
import type { Line } from './xterm';

/**
 * Rows that have scrolled off, as the bytes that paint them. A row's bytes end with what leads to
 * the next row. Blocks never change, so a checkpoint only copies them.
 */
export interface Block {
  /** Deflated: the start of each row as 32 bits, then the rows. */
  packed: Buffer;
  /** For each row, 16 bits: the cells that it takes, and `WRAPPED`. */
  shapes: Buffer;
}

export interface HistoryState {
  limit: number;
  /** Rows at the start of the first block that are no longer kept. */
  skipped: number;
  /** Counts every row that was ever added. */
  added: number;
  /** Changes when rows go other than by age. */
  era: number;
  /** Some rows were stored at another width. */
  reflowed: boolean;
  seam: Seam;
}

const WRAPPED = 0x8000;
/** Large enough to compress well, and small enough to open in a fraction of a millisecond. */
const BLOCK_BYTES = 64 * 1024;
const BLOCK_ROWS = 2048;
/** A line of more rows than this is cut in two when the width changes. */
const MAX_REFLOWED_ROWS = 2000;

/** The scrollback. Rows are stored at the width they had, and reflow when they are painted. */
export class History {
  private open = { canvas: new Canvas(), starts: [] as number[], shapes: [] as number[] };
  /** How many rows each stored row adds at today's width. Absent while that is one for all. */
  private heights: number[] | undefined;
  private stored: number;
  private height = 0;

  constructor(
    private columns: number,
    private readonly state: HistoryState,
    private blocks: Block[] = [],
  ) {
    this.stored = blocks.reduce((sum, block) => sum + rowsOf(block), -state.skipped);
    this.setColumns(columns);
  }

  static initialState(limit: number): HistoryState {
    return { limit, skipped: 0, added: 0, era: 0, reflowed: false, seam: { cells: 0, fill: 0 } };
  }

  get era(): number {
    return this.state.era;
  }

  get limit(): number {
    return this.state.limit;
  }

  get added(): number {
    return this.state.added;
  }

  /** At today's width. */
  get rows(): number {
    return this.height;
  }

  /** How the last row ends, if there is one. */
  get seam(): Seam | undefined {
    return this.stored > 0 ? this.state.seam : undefined;
  }

  add(line: Line): void {
    const canvas = this.startRow(line);
    if (canvas) this.endRow(canvas.row(line, 0, this.columns, line.marks), line.isWrapped);
  }

  /** Adds a whole line that fits in a row, as the bytes that paint it. */
  addPainted(bytes: Buffer, from: number, to: number, cells: number): void {
    const canvas = this.startRow(undefined);
    canvas?.copy(bytes, from, to);
    if (canvas) this.endRow({ cells, fill: 0 }, false);
  }

  clear(): void {
    this.state.era++;
    this.blocks = [];
    this.open = { canvas: new Canvas(), starts: [], shapes: [] };
    this.heights = undefined;
    this.state.reflowed = false;
    this.stored = this.height = this.state.skipped = 0;
  }

  setLimit(limit: number): void {
    this.state.limit = limit;
    if (limit === 0) this.clear();
    this.trim();
  }

  setColumns(columns: number): void {
    this.state.reflowed ||= columns !== this.columns && this.stored > 0;
    this.columns = columns;
    let cells = 0;
    let rows = 0;
    const heights = this.shapes().map((shape) => {
      if (!(shape & WRAPPED)) cells = rows = 0;
      cells += shape & ~WRAPPED;
      const before = rows;
      rows = Math.max(1, Math.ceil(cells / columns));
      return rows - before;
    });
    this.heights = heights.every((height) => height === 1) ? undefined : heights;
    this.height = heights.reduce((sum, height) => sum + height, 0);
  }

  /** The bytes that paint the last `count` stored rows, leaving the cursor at the end of the last. */
  paint(count = this.stored, columns = this.columns): Buffer {
    let wanted = Math.min(count, this.stored);
    const parts: Buffer[] = [];
    const take = (text: Buffer, rows: number, startOf: (row: number) => number) => {
      parts.unshift(wanted < rows ? text.subarray(startOf(rows - wanted)) : text);
      wanted -= rows;
    };
    if (wanted > 0)
      take(this.open.canvas.painted, this.open.starts.length, (row) => this.open.starts[row] ?? 0);
    for (const block of this.blocks.toReversed()) {
      if (wanted <= 0) break;
      const { index, text } = unpack(block);
      take(text, rowsOf(block), (row) => index.readUInt32LE(row * 4));
    }
    const painted = Buffer.concat(parts);
    return this.state.reflowed || columns !== this.columns ? forAnyWidth(painted) : painted;
  }

  /** Removes whole lines from the end, for a resize to reflow, and returns the bytes that paint them. */
  takeLines(count: number): { bytes: Buffer; rows: number } {
    const shapes = this.shapes();
    let taken = 0;
    for (let lines = 0; lines < count && taken < Math.min(shapes.length, MAX_REFLOWED_ROWS); ) {
      if (!((shapes.at(-++taken) ?? 0) & WRAPPED)) lines++;
    }
    const bytes = this.paint(taken);
    const cells = shapes.slice(shapes.length - taken).reduce((sum, shape) => sum + (shape & ~WRAPPED), 0);
    this.takeLast(taken);
    return { bytes, rows: taken + Math.ceil((2 * cells) / this.columns) };
  }

  /** Compresses the newest rows too. */
  seal(): void {
    const block = this.pack();
    if (block) this.blocks.push(block);
    this.open = { canvas: new Canvas(), starts: [], shapes: [] };
  }

  save(): { state: HistoryState; blocks: Block[] } {
    const last = this.pack();
    return { state: this.state, blocks: last ? [...this.blocks, last] : this.blocks };
  }

  private startRow(line: Line | undefined): Canvas | undefined {
    this.state.added++;
    if (this.state.limit === 0) return undefined;
    if (this.stored > 0) {
      const { canvas, starts, shapes } = this.lastOpenRow();
      canvas.join(this.state.seam, line, this.columns);
      if (line?.isWrapped) shapes.push(((shapes.pop() ?? 0) & WRAPPED) | this.columns);
      if (canvas.length >= BLOCK_BYTES || starts.length >= BLOCK_ROWS) this.seal();
    }
    this.open.starts.push(this.open.canvas.length);
    return this.open.canvas;
  }

  private endRow(seam: Seam, isWrapped: boolean): void {
    this.state.seam = seam;
    this.open.shapes.push(seam.cells | (isWrapped ? WRAPPED : 0));
    this.heights?.push(1);
    this.stored++;
    this.height++;
    this.trim();
  }

  private pack(): Block | undefined {
    const { canvas, starts, shapes } = this.open;
    if (starts.length === 0) return undefined;
    const index = Buffer.from(Uint32Array.from(starts).buffer);
    const packed = deflateRawSync(Buffer.concat([index, canvas.painted]), { level: 1 });
    return { packed: owned(packed), shapes: Buffer.from(Uint16Array.from(shapes).buffer) };
  }

  private reopen(): void {
    const block = this.blocks.pop();
    if (!block) return;
    const { index, text } = unpack(block);
    this.open.canvas.write(text);
    this.open.starts = Array.from({ length: rowsOf(block) }, (_, row) => index.readUInt32LE(row * 4));
    this.open.shapes = shapesOf(block);
  }

  private takeLast(count: number): void {
    if (count === 0) return;
    if (count === this.stored) {
      this.clear();
      return;
    }
    for (let left = count; left > 0; left--) {
      this.open.canvas.length = this.lastOpenRow().starts.pop() ?? 0;
      this.open.shapes.pop();
    }
    // The row that is now last must not lead anywhere yet.
    const { canvas, shapes } = this.lastOpenRow();
    if (canvas.painted.subarray(-2).toString() === '\r\n') canvas.length -= 2;
    this.state.seam = { cells: (shapes.at(-1) ?? 0) & ~WRAPPED, fill: 0 };
    this.state.era++;
    this.stored -= count;
    this.setColumns(this.columns);
  }

  private lastOpenRow(): History['open'] {
    if (this.open.starts.length === 0) this.reopen();
    return this.open;
  }

  private shapes(): number[] {
    return ([] as number[]).concat(...this.blocks.map(shapesOf), this.open.shapes).slice(this.state.skipped);
  }

  private trim(): void {
    while (this.stored > 1 && this.height - (this.heights?.[0] ?? 1) >= this.state.limit) {
      this.height -= this.heights?.shift() ?? 1;
      this.stored--;
      const [first] = this.blocks;
      if (++this.state.skipped < (first ? rowsOf(first) : Number.POSITIVE_INFINITY)) continue;
      this.state.skipped = 0;
      this.blocks.shift();
    }
  }
}

function rowsOf(block: Block): number {
  return block.shapes.length / 2;
}

function shapesOf({ shapes }: Block): number[] {
  return Array.from(new Uint16Array(owned(shapes).buffer));
}

function unpack(block: Block): { index: Buffer; text: Buffer } {
  const bytes = inflateRawSync(block.packed, { chunkSize: BLOCK_BYTES + 16 * 1024 });
  return { index: bytes, text: bytes.subarray(rowsOf(block) * 4) };
}

/** A copy that keeps no larger buffer alive. */
export function owned(bytes: Uint8Array): Buffer {
  return Buffer.from(new Uint8Array(bytes).buffer);
}
