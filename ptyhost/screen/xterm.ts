// The only file that knows xterm's private core. The version is pinned, and the restore tests
// exercise every member named here.
import { Unicode11Addon } from '@xterm/addon-unicode11';
import { Terminal } from '@xterm/headless';
import type { Size } from '../protocol/terminal';

export type UnicodeVersion = '6' | '11';

/** A line's `_data` has three words a cell: content, foreground and background. */
export const CELL_WORDS = 3;
export const Content = { CODE_POINT: 0x1fffff, COMBINED: 0x200000, ANY: 0x3fffff, WIDTH_SHIFT: 22 } as const;
export const Color = { MASK: 0x3ffffff, MODE: 0x3000000, NAMED: 0x1000000, INDEXED: 0x2000000 } as const;
export const Foreground = {
  INVERSE: 1 << 26,
  BOLD: 1 << 27,
  UNDERLINE: 1 << 28,
  BLINK: 1 << 29,
  INVISIBLE: 1 << 30,
  STRUCK: 1 << 31,
} as const;
export const Background = {
  ITALIC: 1 << 26,
  DIM: 1 << 27,
  EXTENDED: 1 << 28,
  PROTECTED: 1 << 29,
  OVERLINE: 1 << 30,
} as const;

export interface Extended {
  /** The underline's colour, and its style in the three bits above. */
  _ext: number;
  /** The payload of the OSC 8 that opened the link: see `createCore`. */
  urlId: string | 0;
}

export interface Pen {
  fg: number;
  bg: number;
  extended?: Extended;
}

/** A shell-integration sequence, and where on its line it came. */
export interface Mark {
  column: number;
  sequence: string;
}

export interface Line {
  _data: Uint32Array;
  _combined: Record<number, string>;
  _extendedAttrs: Record<number, Extended | undefined>;
  isWrapped: boolean;
  /** Ours. Kept on the line so that it follows the line wherever xterm moves it. */
  marks?: Mark[];
  /** Ours. The history has it already, though it has not scrolled off yet. */
  isArchived?: boolean;
  resize(columns: number, fill: unknown): void;
  setCell(column: number, cell: unknown): void;
  translateToString(trimRight: boolean, from?: number, to?: number): string;
}

export type Charset = Record<string, string> | undefined;

/** The main or the alternate screen. */
export interface Grid {
  lines: {
    length: number;
    maxLength: number;
    get(index: number): Line;
    splice(start: number, deleted: number, ...lines: Line[]): void;
  };
  /** How many lines lie above the visible ones. */
  ybase: number;
  /** Equals the width while a wrap is pending. */
  x: number;
  y: number;
  scrollTop: number;
  scrollBottom: number;
  tabs: Record<number, boolean | undefined>;
  savedX: number;
  savedY: number;
  savedCurAttrData: Pen;
  savedCharsets: Charset[];
  savedGlevel: number;
  savedOriginMode: boolean;
  savedWraparoundMode: boolean;
  getNullCell(): unknown;
}

type Identifier = { prefix?: string; final: string };

export interface Core {
  cols: number;
  rows: number;
  buffers: { normal: Grid; alt: Grid; active: Grid };
  coreService: {
    modes: { insertMode: boolean };
    decPrivateModes: { origin: boolean; wraparound: boolean; reverseWraparound: boolean };
  };
  optionsService: { rawOptions: { scrollback: number; convertEol: boolean } };
  unicodeService: { activeVersion: string; wcwidth(codePoint: number): number };
  _charsetService: { charsets: Charset[]; glevel: number };
  _bufferService: { scroll(erase: Pen, isWrapped?: boolean): void };
  _inputHandler: {
    parse(data: string | Uint8Array): void;
    _curAttrData: Pen;
    _oscLinkService: { registerLink(link: { id?: string; uri: string }): string; addLineToLink(): void };
    _parser: {
      /** Not 0 while the last thing parsed is a character, which the next may join or repeat. */
      precedingJoinState: number;
      /** Runs before xterm's own handler, which follows if this returns false. */
      registerCsiHandler(id: Identifier, handler: (params: { params: Int32Array }) => boolean): void;
    };
  };
  registerOscHandler(code: number, handler: (data: string) => boolean): void;
  registerEscHandler(id: Identifier, handler: () => boolean): void;
  resize(columns: number, rows: number): void;
}

/** Every cell of a link repeats its address in a snapshot. Other terminals stop at 2 KB too. */
const MAX_LINK_LENGTH = 2083;

/** An emulator that behaves as VS Code's does. */
export function createCore(size: Size, unicode: UnicodeVersion, scrollback = 0): Core {
  const terminal = new Terminal({
    cols: size.columns,
    rows: size.rows,
    scrollback,
    scrollOnEraseInDisplay: true,
    allowProposedApi: true,
    logLevel: 'off',
  });
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = unicode;
  const core = (terminal as unknown as { _core: Core })._core;
  // xterm only tests a link's id for truth, so the link can be its own id. Its own table of links
  // grows without bound on a line that is rewritten, and slows every scroll.
  core._inputHandler._oscLinkService = {
    registerLink: ({ id, uri }) => {
      const link = `${id ? `id=${id}` : ''};${uri}`;
      return link.length > MAX_LINK_LENGTH ? '' : link;
    },
    addLineToLink: () => undefined,
  };
  return core;
}

export function visibleLines(core: Core, grid = core.buffers.active): Line[] {
  return Array.from({ length: core.rows }, (_, row) => grid.lines.get(grid.ybase + row));
}

export function widthAt(line: Line, column: number): number {
  return (line._data[column * CELL_WORDS] ?? 0) >> Content.WIDTH_SHIFT;
}

export function hasContent(line: Line, column: number): boolean {
  return ((line._data[column * CELL_WORDS] ?? 0) & Content.ANY) !== 0;
}

export function hasPen(line: Line, column: number, { fg, bg }: Pen): boolean {
  return line._data[column * CELL_WORDS + 1] === fg >>> 0 && line._data[column * CELL_WORDS + 2] === bg >>> 0;
}

/** It has neither a character nor a colour. */
export function isBlank(line: Line): boolean {
  return line._data.every((word, index) => (index % CELL_WORDS === 0 ? word & Content.ANY : word) === 0);
}

export function backgroundAt(line: Line, column: number): number {
  return (line._data[column * CELL_WORDS + 2] ?? 0) & Color.MASK;
}

let charsetNames: Map<Charset, string> | undefined;

/** The final byte of the sequence that selects a charset. xterm keeps only its table. */
export function charsetName(charset: Charset): string {
  if (!charset) return 'B';
  if (!charsetNames) {
    const core = createCore({ columns: 2, rows: 1 }, '6');
    charsetNames = new Map();
    for (const name of '0A4CRQKYEZH=') {
      core._inputHandler.parse(`\x1b(${name}`);
      charsetNames.set(core._charsetService.charsets[0], name);
    }
  }
  return charsetNames.get(charset) ?? 'B';
}
