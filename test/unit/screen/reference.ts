import assert from 'node:assert/strict';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import { Terminal } from '@xterm/headless';

/** A plain xterm with VS Code's options, which shares no code with the screen. */
export class Reference {
  terminal;
  core;
  said = '';
  /** What a resize brings back from the scrollback has the limits that docs/screens.md states. */
  resized = false;

  constructor(size, scrollback) {
    this.terminal = new Terminal({
      cols: size.columns,
      rows: size.rows,
      scrollback,
      allowProposedApi: true,
      scrollOnEraseInDisplay: true,
      logLevel: 'off',
      vtExtensions: { kittyKeyboard: true },
      windowOptions: { pushTitle: true, popTitle: true },
    });
    this.terminal.loadAddon(new Unicode11Addon());
    this.terminal.unicode.activeVersion = '11';
    this.terminal.onData((data) => (this.said += data));
    this.core = this.terminal._core;
    // xterm forgets a link with its first row, though the next may still show it.
    this.core._oscLinkService._removeMarkerFromLink = () => undefined;
  }

  write(bytes) {
    this.core._inputHandler.parse(bytes);
    return this;
  }

  /** Takes the output among a screen's events. */
  show(events) {
    for (const event of events) if (event.kind === 'output') this.write(event.bytes);
  }

  resize({ columns, rows }) {
    this.resized = true;
    this.terminal.resize(columns, rows);
    // xterm.js gives a scrollback to an alternate screen that shrank while it was not shown.
    this.core.buffers.alt.lines.maxLength = rows;
    // Losing what lies past the edge of a row that is not reflowed is a stated limit.
    for (const grid of [this.core.buffers.normal, this.core.buffers.alt]) {
      for (let row = 0; row < grid.lines.length; row++) {
        const line = grid.lines.get(row);
        line.resize(columns, grid.getNullCell());
        if (line.getWidth(columns - 1) === 2) line.setCell(columns - 1, grid.getNullCell());
      }
    }
  }

  /** The rows of the active screen, scrollback included. */
  rows() {
    const buffer = this.terminal.buffer.active;
    return Array.from({ length: buffer.length }, (_, row) =>
      buffer.getLine(row).translateToString(true).trimEnd(),
    );
  }

  visibleRows() {
    return this.rows().slice(-this.terminal.rows);
  }

  /** All that decides what is shown, now and after further output. */
  state() {
    const { core, terminal } = this;
    const { normal, alt, active } = core.buffers;
    const { flags, mainFlags, altFlags, mainStack, altStack } = core.coreService.kittyKeyboard;
    const alternate = active === alt;
    return {
      main: this.grid(normal, !alternate),
      alternate: alternate ? this.grid(alt, true) : this.saved(alt),
      pen: this.style(core._inputHandler._curAttrData),
      modes: { ...terminal.modes, ...core.coreService.decPrivateModes, newline: terminal.options.convertEol },
      hidden: core.coreService.isCursorHidden,
      mouse: core.mouseStateService.activeEncoding,
      kitty: [flags, alternate ? mainFlags : altFlags, mainStack, altStack],
      charsets: charsets(core._charsetService.charsets, core._charsetService.glevel),
      title: core._inputHandler._windowTitle,
    };
  }

  grid(grid, isActive) {
    const { cols, rows } = this.terminal;
    return {
      rows: Array.from({ length: rows }, (_, row) => {
        const line = grid.lines.get(grid.ybase + row);
        // The top row can only be wrapped from a row of the scrollback.
        const wrapped = line.isWrapped && (row > 0 || (grid === this.core.buffers.normal && grid.ybase > 0));
        const cells = this.cells(line, this.resized ? ' ' : '·');
        return (wrapped ? '↪' : '') + this.joined(cells);
      }),
      cursor: [isActive ? grid.x : Math.min(grid.x, cols - 1), grid.y],
      margins: [grid.scrollTop, grid.scrollBottom],
      tabs: Array.from({ length: cols }, (_, column) => (grid.tabs[column] ? 'T' : '-')).join(''),
      saved: this.saved(grid),
    };
  }

  saved(grid) {
    const { cols, rows } = this.terminal;
    return [
      Math.min(grid.savedX, cols - 1),
      !this.resized && Math.min(Math.max(grid.savedY - grid.ybase, 0), rows - 1),
      this.style(grid.savedCurAttrData, false),
      charsets(grid.savedCharsets, grid.savedGlevel),
      grid.savedOriginMode,
      grid.savedWraparoundMode,
    ];
  }

  /** The scrollback, where a blank cell and a space are the same. */
  history() {
    const { normal } = this.core.buffers;
    return Array.from({ length: normal.ybase }, (_, row) => {
      const line = normal.lines.get(row);
      const cells = this.cells(line, ' ');
      // The cell that a wide character left free has the background of that character.
      if (normal.lines.get(row + 1).getWidth(0) === 2 && /^(<.*>)? $/.test(cells.at(-1))) cells.pop();
      return (line.isWrapped && row > 0 ? '↪' : '') + this.joined(cells).trimEnd();
    });
  }

  /** After a resize, how far colour reaches past the end of an old line is a stated limit. */
  joined(cells) {
    return cells
      .slice(0, this.resized ? cells.findLastIndex((cell) => !/^(<b[\d:]+>)? $/.test(cell)) + 1 : undefined)
      .join('');
  }

  cells(line, blank) {
    const cell = this.terminal.buffer.normal.getNullCell();
    return Array.from({ length: this.terminal.cols }, (_, column) => {
      line.loadCell(column, cell);
      if (column > 0 && line.getWidth(column - 1) === 2) return '';
      if (cell.getChars()) return this.style(cell) + cell.getChars();
      return (cell.isBgDefault() ? '' : `<b${cell.getBgColorMode() >> 24}:${cell.getBgColor()}>`) + blank;
    });
  }

  style(pen, withExtended = true) {
    if (pen.fg === 0 && pen.bg === 0) return '';
    const extended = withExtended && pen.hasExtendedAttrs() ? pen.extended : undefined;
    const link = extended?.urlId && this.core._oscLinkService.getLinkData(extended.urlId);
    const style = [
      !pen.isFgDefault() && `f${pen.getFgColorMode() >> 24}:${pen.getFgColor()}`,
      !pen.isBgDefault() && `b${pen.getBgColorMode() >> 24}:${pen.getBgColor()}`,
      ...FLAGS.map((flag) => pen[`is${flag}`]() && flag),
      pen.isUnderline() && `u${extended?.underlineStyle || 1}:${extended ? underlineColor(extended) : 0}`,
      link && `${link.id}@${link.uri}`,
    ].filter(Boolean);
    return style.length > 0 ? `<${style.join(' ')}>` : '';
  }
}

const FLAGS = [
  'Bold',
  'Dim',
  'Italic',
  'Blink',
  'Inverse',
  'Invisible',
  'Strikethrough',
  'Overline',
  'Protected',
];

/** An indexed colour keeps stray bits of the direct colour before it. */
function underlineColor({ underlineColor: word }) {
  return word >> 24 === 3 ? word : word & 0x30000ff;
}

function charsets(sets, level) {
  return [level, ...[0, 1, 2, 3].map((index) => JSON.stringify(sets[index] ?? 'ASCII').slice(0, 30))];
}

export function assertSame(restored, uninterrupted) {
  restored.resized = uninterrupted.resized;
  assert.deepEqual(restored.state(), uninterrupted.state());
  assert.deepEqual(restored.history(), uninterrupted.history());
}
