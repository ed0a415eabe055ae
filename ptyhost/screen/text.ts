import { Canvas, contentEnd } from './canvas';
import type { History } from './history';
import { CR, ESC, LF, OSC, SPACE } from './sequence';
import { type Core, visibleLines } from './xterm';

/** The visible rows, after `above` rows of history, down to the last that holds a character. */
function paintLines(core: Core, history: History, above: number): Buffer {
  const canvas = new Canvas();
  canvas.write(history.paint(above));
  let seam = above > 0 ? history.seam : undefined;
  const lines = visibleLines(core);
  // The alternate screen does not go on from the history, whatever its top row says.
  if (seam && core.buffers.active !== core.buffers.normal) {
    canvas.write('\r\n');
    seam = undefined;
  }
  const used = lines.findLastIndex((line) => contentEnd(line, 0, core.cols) > 0) + 1;
  for (const line of lines.slice(0, used)) {
    if (seam) canvas.join(seam, line, core.cols);
    seam = canvas.row(line, 0, core.cols);
  }
  return canvas.painted;
}

/** Text and SGR sequences alone. Each line ends in CR LF. */
export function coloredText(core: Core, history: History, above: number): string {
  const text = paintLines(core, history, above)
    .toString()
    .replace(/\x1b\[(\d+)C/g, (_, count) => ' '.repeat(Number(count)))
    .replace(/\x1b\[\d*(?:[KX]|"q)|\x1b\(B|\x1b\][^\x1b]*\x1b\\/g, '');
  return text && `${text}\r\n`;
}

const FORWARD = 0x43;
const FIRST_FINAL = 0x40;

/** One pass over the bytes, since a search takes every terminal's whole scrollback through here. */
export function plainText(core: Core, history: History, above: number): string {
  const painted = paintLines(core, history, above);
  let text = Buffer.allocUnsafe(painted.length);
  let length = 0;
  for (let at = 0; at < painted.length; at++) {
    const byte = painted[at] as number;
    if (byte >= SPACE) {
      text[length++] = byte;
    } else if (byte === CR) {
      while (text[length - 1] === SPACE) length--;
    } else if (byte === LF) {
      text[length++] = LF;
    } else if (byte === ESC && painted[at + 1] === OSC) {
      at = painted.indexOf(ESC, at + 1) + 1 || painted.length;
    } else if (byte === ESC) {
      const parameters = at + 2;
      for (at = parameters; (painted[at] as number) < FIRST_FINAL; ) at++;
      if (painted[at] !== FORWARD) continue;
      const gap = Number(painted.toString('latin1', parameters, at)) || 1;
      const needed = length + gap + painted.length - at;
      if (needed > text.length) text = Buffer.concat([text], 2 * needed);
      text.fill(SPACE, length, length + gap);
      length += gap;
    }
  }
  return text.toString('utf8', 0, length).trimEnd();
}
