import { Canvas, contentEnd, type Seam } from './canvas';
import { changePen, PLAIN } from './pen';
import { moveTo } from './sequence';
import {
  backgroundAt,
  type Charset,
  type Core,
  charsetName,
  type Grid,
  hasContent,
  hasPen,
  type Line,
  visibleLines,
  widthAt,
} from './xterm';

const TAB_WIDTH = 8;
const DESIGNATORS = '()*+';
const SHIFTS = ['\x0f', '\x0e', '\x1bn', '\x1bo'];

/**
 * The bytes that bring a terminal that was just reset to the emulator's state. With a `seam`, they
 * go on from the end of the painted history.
 */
export function paintState(core: Core, seam?: Seam): Buffer {
  const canvas = new Canvas();
  const { normal, alt, active } = core.buffers;
  paintRows(canvas, core, normal, seam);
  canvas.write(tabStops(core, normal) + savedCursor(core, normal) + margins(core, normal));
  if (active === alt) {
    // Terminals leave the alternate screen best in the way that they entered it, which is mostly 1049.
    const atSaved = normal.x === normal.savedX && normal.y === savedRow(core, normal);
    canvas.write(
      atSaved && !normal.savedOriginMode ? '\x1b8\x1b[?1049h' : `${moveTo(normal.x, normal.y)}\x1b[?47h`,
    );
    canvas.write(`${undoSaved(normal)}\x1b[r\x1b[H\x1b[J`);
    paintRows(canvas, core, alt);
    canvas.write(tabStops(core, alt) + savedCursor(core, alt) + margins(core, alt));
  } else if (savedCursor(core, alt) !== UNTOUCHED_CURSOR) {
    canvas.write(`\x1b[?47h${savedCursor(core, alt)}\x1b[?47l`);
  }
  canvas.write(cursorAndModes(core));
  return canvas.painted;
}

function paintRows(canvas: Canvas, core: Core, grid: Grid, above?: Seam): void {
  const lines = visibleLines(core, grid);
  let seam = above;
  for (const line of lines) {
    if (seam) canvas.join(seam, line, core.cols);
    seam = canvas.row(line, 0, core.cols, line.marks);
  }
  lines.forEach((line, row) => {
    const printed = lines[row + 1]?.isWrapped
      ? core.cols
      : contentEnd(line, 0, core.cols) || Number(line.isWrapped);
    canvas.write(eraseSpaces(line, row, printed));
  });
}

/** Blank cells were printed as spaces, which reflow and erasing tell apart. */
function eraseSpaces(line: Line, row: number, end: number): string {
  const isBlank = (column: number) =>
    !hasContent(line, column) && (column === 0 || widthAt(line, column - 1) !== 2);
  let erase = '';
  for (let column = 0; column < end; column++) {
    if (!isBlank(column)) continue;
    const start = column;
    const bg = backgroundAt(line, start);
    while (column + 1 < end && isBlank(column + 1) && backgroundAt(line, column + 1) === bg) column++;
    erase += inBackground(bg, `${moveTo(start, row)}\x1b[${column - start + 1}X`);
  }
  return erase;
}

function inBackground(bg: number, erase: string): string {
  return bg ? `${changePen(PLAIN, { fg: 0, bg })}${erase}\x1b[m` : erase;
}

function tabStops(core: Core, { tabs }: Grid): string {
  const columns = Array.from({ length: core.cols }, (_, column) => column);
  if (columns.every((column) => Boolean(tabs[column]) === (column % TAB_WIDTH === 0))) return '';
  return setTabStops(columns.filter((column) => tabs[column]));
}

export function defaultTabStops(columns: number): string {
  return setTabStops(Array.from({ length: Math.ceil(columns / TAB_WIDTH) }, (_, stop) => stop * TAB_WIDTH));
}

function setTabStops(columns: number[]): string {
  return `\x1b[3g${columns.map((column) => `\x1b[${column + 1}G\x1bH`).join('')}\r`;
}

function margins(core: Core, { scrollTop, scrollBottom }: Grid): string {
  return scrollTop === 0 && scrollBottom === core.rows - 1
    ? ''
    : `\x1b[${scrollTop + 1};${scrollBottom + 1}r`;
}

function savedRow(core: Core, grid: Grid): number {
  return Math.min(Math.max(grid.savedY - grid.ybase, 0), core.rows - 1);
}

const UNTOUCHED_CURSOR = '\x1b[1;1H\x1b[0m\x1b7\x1b[0m';

function savedCursor(core: Core, grid: Grid): string {
  const modes = (grid.savedOriginMode ? '\x1b[?6h' : '') + (grid.savedWraparoundMode ? '' : '\x1b[?7l');
  const pen = changePen(PLAIN, grid.savedCurAttrData) + charsets(grid.savedCharsets, grid.savedGlevel);
  return `${modes}${moveTo(grid.savedX, savedRow(core, grid))}${pen}\x1b7${undoSaved(grid)}`;
}

/** Takes back what was set only to be saved with the cursor. */
function undoSaved(grid: Grid): string {
  return (
    changePen(grid.savedCurAttrData, PLAIN) +
    Array.from(grid.savedCharsets, (_, index) => `\x1b${DESIGNATORS[index]}B`).join('') +
    (grid.savedGlevel ? SHIFTS[0] : '') +
    (grid.savedOriginMode ? '\x1b[?6l' : '') +
    (grid.savedWraparoundMode ? '' : '\x1b[?7h')
  );
}

function charsets(sets: Charset[], level: number): string {
  const designations = Array.from(sets, (set, index) => `\x1b${DESIGNATORS[index]}${charsetName(set)}`);
  return designations.join('') + (level ? SHIFTS[level] : '');
}

/**
 * A pending wrap, and a character that the next may join or repeat, come back only by printing
 * the character before the cursor again.
 */
function cursorAndModes(core: Core): string {
  const grid = core.buffers.active;
  const { modes, decPrivateModes } = core.coreService;
  const { _curAttrData: pen, _parser: parser } = core._inputHandler;
  const line = grid.lines.get(grid.ybase + grid.y);
  const place = (column: number) => moveTo(column, grid.y - (decPrivateModes.origin ? grid.scrollTop : 0));
  const before = grid.x - (grid.x > 1 && widthAt(line, grid.x - 2) === 2 ? 2 : 1);
  const setup =
    (decPrivateModes.origin ? '\x1b[?6h' : '') +
    (decPrivateModes.wraparound ? '' : '\x1b[?7l') +
    (decPrivateModes.reverseWraparound ? '\x1b[?45h' : '') +
    (core.optionsService.rawOptions.convertEol ? '\x1b[20h' : '');
  const tools =
    (modes.insertMode ? '\x1b[4h' : '') +
    charsets(core._charsetService.charsets, core._charsetService.glevel) +
    changePen(PLAIN, pen);

  const wasJustPrinted =
    hasContent(line, before) && before + widthAt(line, before) === grid.x && hasPen(line, before, pen);
  if (parser.precedingJoinState !== 0 && wasJustPrinted) {
    const makeRoom = modes.insertMode ? `\x1b[${grid.x - before}P` : '';
    return setup + place(before) + makeRoom + tools + line.translateToString(false, before, before + 1);
  }
  if (grid.x < core.cols) return setup + place(grid.x) + tools;
  const last = new Canvas();
  last.character(line, before, core.cols);
  // Erasing a whole row leaves the wrap pending.
  if (contentEnd(line, 0, core.cols) === 0) last.write(inBackground(backgroundAt(line, 0), '\x1b[1K'));
  return setup + place(before) + last.painted.toString() + tools;
}
