import {
  BLOCK_BYTES,
  BLOCK_ROWS,
  type Block,
  pack,
  type Rows,
  rowsOf,
  shapesOf,
  unpack,
  WRAPPED,
} from './blocks';
import { Canvas, forAnyWidth, type Seam } from './canvas';
import type { Line } from './xterm';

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
    const take = ({ text, starts }: Rows) => {
      parts.unshift(text.subarray(starts[Math.max(starts.length - wanted, 0)] ?? text.length));
      wanted -= starts.length;
    };
    take(this.openRows());
    for (const block of this.blocks.toReversed()) if (wanted > 0) take(unpack(block));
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
    this.blocks = this.save().blocks;
    this.open = { canvas: new Canvas(), starts: [], shapes: [] };
  }

  save(): { state: HistoryState; blocks: Block[] } {
    const newest = this.open.starts.length > 0 ? [pack(this.openRows())] : [];
    return { state: this.state, blocks: [...this.blocks, ...newest] };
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

  private openRows(): Rows {
    return { ...this.open, text: this.open.canvas.painted };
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

  /** The rows that can change, which after this include the last. */
  private lastOpenRow(): History['open'] {
    const block = this.open.starts.length === 0 ? this.blocks.pop() : undefined;
    if (block) {
      const { text, starts, shapes } = unpack(block);
      this.open = { canvas: new Canvas(), starts: Array.from(starts), shapes: Array.from(shapes) };
      this.open.canvas.write(text);
    }
    return this.open;
  }

  private shapes(): number[] {
    const all = ([] as number[]).concat(
      ...this.blocks.map((block) => Array.from(shapesOf(block))),
      this.open.shapes,
    );
    return all.slice(this.state.skipped);
  }

  private trim(): void {
    while (this.stored > 1 && this.height - (this.heights?.[0] ?? 1) >= this.state.limit) {
      this.height -= this.heights?.shift() ?? 1;
      this.stored--;
      this.state.skipped++;
      const [first] = this.blocks;
      if (!first || this.state.skipped < rowsOf(first)) continue;
      this.state.skipped -= rowsOf(first);
      this.blocks.shift();
    }
  }
}
