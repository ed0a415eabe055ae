import type { Size } from '../protocol/terminal';
import { dropHiddenCells, keepMarks, limitCounts, shortenCells } from './additions';
import type { History } from './history';
import { lineBreakFromEnd, measurePlainLine } from './lines';
import { paintState } from './paint';
import { LF } from './sequence';
import { Ruler } from './widths';
import { type Core, createCore, type Grid, isBlank, type Line, type UnicodeVersion } from './xterm';

/** All that an emulator holds, in a few kilobytes. */
export interface Frozen {
  paint: Buffer;
  /** The top row goes on from the last row of the history. */
  continued: boolean;
}

const BYTES_BETWEEN_CELL_CHECKS = 64 * 1024;
/** xterm's decoding buffer grows to four times the largest piece that it is given. */
const PIECE_BYTES = 16 * 1024;

/** An xterm that holds only the visible rows, and hands each row that scrolls off to a history. */
export class Emulator {
  readonly core: Core;
  private history: History | undefined;
  private unchecked = 0;

  /** Without a history, rows that scroll off are lost. */
  constructor(
    size: Size,
    private unicode: UnicodeVersion,
    frozen: Frozen,
    history?: History,
  ) {
    this.core = createCore(size, unicode);
    keepMarks(this.core);
    limitCounts(this.core);
    this.followScrollback();
    this.write(frozen.paint);
    this.main.lines.get(0).isWrapped = frozen.continued;
    this.history = history;
  }

  /** Whether a line feed on the last row moves every row up. */
  get scrollsWhole(): boolean {
    const { scrollTop, scrollBottom } = this.core.buffers.active;
    return scrollTop === 0 && scrollBottom === this.core.rows - 1;
  }

  private get main(): Grid {
    return this.core.buffers.normal;
  }

  write(bytes: Buffer): void {
    for (let at = 0; at < bytes.length; ) {
      let end = Math.min(at + PIECE_BYTES, bytes.length);
      // xterm loses some characters that are split between writes.
      for (let step = 0; step < 3 && ((bytes[end] ?? 0) & 0xc0) === 0x80; step++) end++;
      this.core._inputHandler.parse(bytes.subarray(at, end));
      at = end;
    }
    this.unchecked += bytes.length;
    if (this.unchecked < BYTES_BETWEEN_CELL_CHECKS) return;
    this.unchecked = 0;
    shortenCells(this.core);
  }

  /**
   * Writes flowing output. Plain lines that more than a screenful follows go straight into the
   * history, so waking up after a flood does not make cells of a whole scrollback.
   */
  writeLines(bytes: Buffer): void {
    const { core, history } = this;
    const onMain = core.buffers.active === this.main;
    const last = history && onMain && this.scrollsWhole ? lineBreakFromEnd(bytes, core.rows + 1) : -1;
    const ruler = new Ruler(core);
    let written = 0;
    let isReady = false;
    for (let at = bytes.indexOf(LF) + 1; history && at < last; ) {
      const next = bytes.indexOf(LF, at) + 1;
      const cells = measurePlainLine(ruler, bytes, at, core.cols);
      if (cells >= 0 && written < at) {
        this.write(bytes.subarray(written, at));
        written = at;
        isReady = this.archiveAboveFreshRow(history);
      }
      if (cells >= 0 && isReady) {
        this.moveSavedCursor(history);
        history.addPainted(bytes, at, next - 2, cells);
        written = next;
      }
      at = next;
    }
    this.write(bytes.subarray(written));
  }

  freeze(): Frozen {
    shortenCells(this.core);
    return { paint: paintState(this.core), continued: this.main.lines.get(0).isWrapped };
  }

  setUnicodeVersion(version: UnicodeVersion): void {
    this.unicode = this.core.unicodeService.activeVersion = version;
  }

  /** xterm reflows the rows that may come into view. Older ones reflow when they are painted. */
  resize(size: Size, history: History): void {
    const { core, main } = this;
    const recalled = this.recall(history, size.rows + 1);
    const room = (recalled.length + core.rows) * Math.ceil(core.cols / (size.columns - 1)) + core.rows;
    const options = core.optionsService.rawOptions;
    options.scrollback = room;
    main.lines.maxLength = core.rows + room;
    main.lines.splice(0, 0, ...recalled);
    main.ybase = recalled.length;
    main.savedY += recalled.length;
    core.resize(size.columns, size.rows);
    dropHiddenCells(core);
    // Otherwise an alternate screen that shrank while it was not shown gains a scrollback.
    core.buffers.alt.lines.maxLength = size.rows;

    history.setColumns(size.columns);
    for (let row = 0; row < main.ybase; row++) history.add(main.lines.get(row));
    history.setLimit(history.limit);
    const savedRow = main.savedY - main.ybase;
    options.scrollback = 0;
    main.lines.splice(0, main.ybase);
    main.lines.splice(size.rows, main.lines.length - size.rows);
    main.lines.maxLength = size.rows;
    main.ybase = 0;
    main.savedY = savedRow;
  }

  /** VS Code's Clear: the cursor's line becomes the only one. */
  clear(): void {
    const grid = this.core.buffers.active;
    const { y, scrollTop, scrollBottom, x } = grid;
    const { _curAttrData: pen } = this.core._inputHandler;
    const { bg } = pen;
    const { decPrivateModes: modes } = this.core.coreService;
    const { origin } = modes;
    pen.bg = 0;
    modes.origin = false;
    Object.assign(grid, { scrollTop: 0, scrollBottom: this.core.rows - 1 });
    const below = y + 1 < this.core.rows ? `\x1b[${y + 2}H\x1b[J` : '';
    this.core._inputHandler.parse(`${below}${y > 0 ? `\x1b[${y}S` : ''}`);
    Object.assign(grid, { x, y: 0, scrollTop, scrollBottom });
    grid.lines.get(grid.ybase).isWrapped = false;
    pen.bg = bg;
    modes.origin = origin;
    this.history?.clear();
  }

  private recall(history: History, lines: number): Line[] {
    if (history.rows === 0) return [];
    const { bytes, rows } = history.takeLines(lines);
    return replay(bytes, this.core.cols, rows, this.unicode);
  }

  /** If a plain line written now would be the whole bottom row, archives the rows above it. */
  private archiveAboveFreshRow(history: History): boolean {
    const { core, main } = this;
    const { fg, bg, extended } = core._inputHandler._curAttrData;
    const { charsets, glevel } = core._charsetService;
    if (fg || bg || extended?._ext || charsets[0] || charsets[glevel] || main.x > 0 || main.y < core.rows - 1)
      return false;
    const bottom = main.lines.get(main.y);
    if (bottom.isWrapped || bottom.marks || !isBlank(bottom)) return false;
    for (let row = 0; row < main.y; row++) this.archive(main.lines.get(row), history);
    return true;
  }

  private archive(line: Line, history: History): void {
    if (line.isArchived) return;
    line.isArchived = true;
    this.moveSavedCursor(history);
    history.add(line);
  }

  /** xterm's saved cursor stays with its text until the scrollback is full, and then with its row. */
  private moveSavedCursor(history: History): void {
    if (history.rows < history.limit) this.main.savedY--;
  }

  private followScrollback(): void {
    const { core } = this;
    const service = core._bufferService;
    const scroll = service.scroll.bind(service);
    service.scroll = (erase, isWrapped) => {
      const grid = core.buffers.active;
      if (grid.scrollTop === 0) {
        const top = grid.lines.get(0);
        if (grid === this.main && this.history) this.archive(top, this.history);
        // xterm reuses the line for the new bottom row.
        top.marks = undefined;
        top.isArchived = false;
      }
      scroll(erase, isWrapped);
    };
    core._inputHandler._parser.registerCsiHandler({ final: 'J' }, ({ params }) => {
      if (params[0] === 3 && core.buffers.active === this.main && this.history) {
        this.main.savedY += this.history.rows;
        this.history.clear();
      }
      return false;
    });
    core.registerEscHandler({ final: 'c' }, () => {
      this.history?.clear();
      return false;
    });
  }
}

/** The rows that painted history makes at a width. `rows` must be no fewer than it makes. */
function replay(bytes: Buffer, columns: number, rows: number, unicode: UnicodeVersion): Line[] {
  const core = createCore({ columns, rows: 1 }, unicode, rows + 1);
  keepMarks(core);
  core._inputHandler.parse(bytes);
  const { lines } = core.buffers.normal;
  return Array.from({ length: lines.length }, (_, row) => lines.get(row));
}
