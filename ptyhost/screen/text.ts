import { Canvas, contentEnd } from './canvas';
import type { History } from './history';
import { type Core, visibleLines } from './xterm';

/** The visible rows, after `above` rows of history, down to the last that holds a character. */
function paintLines(core: Core, history: History, above: number): string {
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
  return canvas.painted.toString();
}

/** Text and SGR sequences alone. Each line ends in CR LF. */
export function coloredText(core: Core, history: History, above: number): string {
  const text = paintLines(core, history, above)
    .replace(/\x1b\[(\d+)C/g, (_, count) => ' '.repeat(Number(count)))
    .replace(/\x1b\[\d*(?:[KX]|"q)|\x1b\(B|\x1b\][^\x1b]*\x1b\\/g, '');
  return text && `${text}\r\n`;
}

export function plainText(core: Core, history: History, above: number): string {
  return coloredText(core, history, above)
    .replace(/\x1b\[[\d;:]*m/g, '')
    .split('\r\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .trimEnd();
}
