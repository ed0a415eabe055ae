import { sameSize } from '../protocol/size';
import type { Size } from '../protocol/terminal';
import { Canvas } from './canvas';
import type { History } from './history';
import { defaultTabStops, paintState } from './paint';
import { RESET_COLORS, RESET_MODES } from './reset';
import { moveTo, osc } from './sequence';
import {
  paintColors,
  paintKittyStacks,
  paintModes,
  paintTitleStack,
  repaintModes,
  type Settings,
} from './settings';
import { type Core, visibleLines } from './xterm';

/** What a viewer was last shown. */
export interface PictureMark {
  size: Size;
  era: number;
  rowsAdded: number;
  alternate: boolean;
  settings: string;
}

export interface Scene {
  core: Core;
  history: History;
  settings: Settings;
}

/** Deleting the lines first makes VS Code drop their command marks, which a full reset leaves behind. */
const WIPE = `${RESET_MODES}\x1b[H\x1b[1000M\x1b[3J\x1bc\x1b[3J`;
/** Undoes whatever a program may have set that changes how a picture is drawn. */
const PREPARE = `\x1b[?2026h\x1b[?6l\x1b[?7h\x1b[r\x1b[4l\x1b(B\x0f\x1b[m${osc(8, ';')}`;
const PRESENT = '\x1b[?2026l';

export function snapshot({ core, history, settings }: Scene, keepScrollback: boolean): Buffer {
  // On a user's own tty, what is on the screen moves into the scrollback.
  const reset = keepScrollback
    ? `${RESET_MODES}${'\n'.repeat(core.rows)}${defaultTabStops(core.cols)}\x1b[H\x1b[J`
    : WIPE;
  const title = settings.title || !keepScrollback ? osc(2, settings.title) : '';
  const properties = Object.values(settings.properties).join('');
  const before =
    reset + paintKittyStacks(settings) + paintTitleStack(settings) + title + paintColors(settings);
  return Buffer.concat([
    Buffer.from(`${before}${paintModes(settings)}${properties}\x1b[H`),
    history.paint(),
    paintState(core, history.seam),
  ]);
}

export function picture(
  scene: Scene,
  size: Size,
  previous?: PictureMark,
): { bytes: Buffer; mark: PictureMark } {
  const { core, history, settings } = scene;
  const mark = {
    size,
    era: history.era,
    rowsAdded: history.added,
    alternate: settings.alternate,
    settings: repaintModes(settings, { focus: true }) + osc(2, settings.title) + paintColors(settings),
  };
  const shown = previous && sameSize(previous.size, size) && previous.era === mark.era ? previous : undefined;
  const canvas = new Canvas();
  canvas.write((shown ? '' : WIPE) + PREPARE);

  const newRows = Math.min(history.added - (shown?.rowsAdded ?? 0), history.rows);
  const leaves = shown?.alternate && (newRows > 0 || !mark.alternate);
  const enters = mark.alternate && (leaves || !shown?.alternate);
  if (leaves) canvas.write('\x1b[?1049l');
  if (newRows > 0) {
    canvas.write('\x1b[H\x1b[J');
    canvas.write(history.paint(shown && newRows, size.columns));
    canvas.write('\r\n'.repeat(size.rows));
  }
  if (enters) canvas.write('\x1b[?1049h');
  drawCropped(canvas, core, size);
  if (leaves || enters || shown?.settings !== mark.settings) canvas.write(RESET_COLORS + mark.settings);
  canvas.write(PRESENT);
  return { bytes: canvas.painted, mark };
}

export function glimpse(core: Core, settings: Settings, size: Size): Buffer {
  const canvas = new Canvas();
  canvas.write(PREPARE);
  drawCropped(canvas, core, size);
  canvas.write(repaintModes(settings, { focus: false }) + PRESENT);
  return canvas.painted;
}

function drawCropped(canvas: Canvas, core: Core, size: Size): void {
  const { x, y } = core.buffers.active;
  const column = Math.min(x, core.cols - 1);
  const left = Math.max(0, column - size.columns + 1);
  const top = Math.max(0, y - size.rows + 1);
  const lines = visibleLines(core);
  for (let row = 0; row < size.rows; row++) {
    canvas.write(`${moveTo(0, row)}\x1b[2K`);
    const line = lines[top + row];
    if (line) canvas.row(line, left, Math.min(core.cols, left + size.columns));
  }
  canvas.write(moveTo(column - left, y - top));
}
