import type { Size } from '../protocol/terminal';
import type { History } from './history';
import { paintState } from './paint';
import { osc } from './sequence';
import { type Core, createCore, type Grid, type Line, type UnicodeVersion, visibleLines } from './xterm';

/** All that an emulator holds, in a few kilobytes. */
export interface Frozen {
  paint: Buffer;
  /** The top row goes on from the last row of the history. */
  continued: boolean;
}

/** A prompt that is redrawn in place marks its line again each time. */
const MAX_MARKS_ON_A_LINE = 16;
const MAX_MARK_LENGTH = 8 * 1024;
/** Combining characters pile up in one cell for as long as they keep coming. */
const MAX_CELL_LENGTH = 256;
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
    if (this.unchecked >= BYTES_BETWEEN_CELL_CHECKS) this.shortenCells();
  }

  freeze(): Frozen {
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
    // xterm keeps what a narrower alternate screen hides, which no sequence could paint again.
    const { alt } = core.buffers;
    for (let row = 0; row < alt.lines.length; row++)
      alt.lines.get(row).resize(size.columns, alt.getNullCell());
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

  private followScrollback(): void {
    const { core } = this;
    const service = core._bufferService;
    const scroll = service.scroll.bind(service);
    service.scroll = (erase, isWrapped) => {
      const grid = core.buffers.active;
      if (grid.scrollTop === 0) {
        const top = grid.lines.get(0);
        if (grid === this.main && this.history) {
          // xterm's saved cursor stays with its text until the scrollback is full, then with its row.
          if (this.history.rows < this.history.limit) grid.savedY--;
          this.history.add(top);
        }
        top.marks = undefined;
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

  private shortenCells(): void {
    this.unchecked = 0;
    for (const { _combined: cells } of visibleLines(this.core)) {
      for (const [column, text] of Object.entries(cells)) {
        if (text.length > MAX_CELL_LENGTH)
          cells[Number(column)] = [...text.slice(0, MAX_CELL_LENGTH)].slice(0, -1).join('');
      }
    }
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

function keepMarks(core: Core): void {
  for (const code of [133, 633]) {
    core.registerOscHandler(code, (data) => {
      const { active, normal } = core.buffers;
      if (active !== normal || data.length > MAX_MARK_LENGTH || !/^(?:[A-I](?:;|$)|P;Cwd=)/.test(data))
        return true;
      const line = active.lines.get(active.ybase + active.y);
      const mark = { column: active.x, sequence: osc(code, data) };
      line.marks = [...(line.marks ?? []), mark].slice(-MAX_MARKS_ON_A_LINE);
      return true;
    });
  }
  // As in VS Code, a mark goes when the screen above or below the cursor is erased.
  core._inputHandler._parser.registerCsiHandler({ final: 'J' }, ({ params: [part] }) => {
    const { y } = core.buffers.active;
    if (part !== 0 && part !== 1) return false;
    for (const line of part === 0 ? visibleLines(core).slice(y + 1) : visibleLines(core).slice(0, y)) {
      line.marks = undefined;
    }
    return false;
  });
}

/** xterm loops as often as these sequences say, though nothing changes after a screenful. */
function limitCounts(core: Core): void {
  const limit = (finals: string, most: () => number) => {
    for (const final of finals) {
      core._inputHandler._parser.registerCsiHandler({ final }, ({ params }) => {
        params[0] = Math.min(params[0] ?? 0, most());
        return false;
      });
    }
  };
  limit('LMST^', () => core.rows);
  limit('IZ', () => core.cols);
  limit('b', () => core.cols * core.rows);
}
