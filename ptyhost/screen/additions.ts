// What the host's emulator does beyond xterm: it keeps command marks, and bounds its work and memory.
import { osc } from './sequence';
import { type Core, visibleLines, widthAt } from './xterm';

/** A prompt that is redrawn in place marks its line again each time. */
const MAX_MARKS_ON_A_LINE = 16;
const MAX_MARK_LENGTH = 8 * 1024;
/** Combining characters pile up in one cell for as long as they keep coming. */
const MAX_CELL_LENGTH = 256;

export function keepMarks(core: Core): void {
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
export function limitCounts(core: Core): void {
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

/** After narrowing, xterm keeps cells past the edge of rows that it does not reflow. No sequence could paint those. */
export function dropHiddenCells(core: Core): void {
  for (const grid of [core.buffers.normal, core.buffers.alt]) {
    for (let row = 0; row < grid.lines.length; row++) {
      const line = grid.lines.get(row);
      line.resize(core.cols, grid.getNullCell());
      if (widthAt(line, core.cols - 1) === 2) line.setCell(core.cols - 1, grid.getNullCell());
    }
  }
}

export function shortenCells(core: Core): void {
  for (const { _combined: cells } of visibleLines(core)) {
    for (const [column, text] of Object.entries(cells)) {
      if (text.length > MAX_CELL_LENGTH)
        cells[Number(column)] = [...text].slice(0, MAX_CELL_LENGTH / 2).join('');
    }
  }
}
