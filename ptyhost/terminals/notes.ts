// Holdfast's own lines in a terminal.
import type { Ending } from '../protocol/terminal';
import { inert } from '../protocol/text';

/** A dim line. The text may quote a path or a command, and stays text. */
export function note(text: string): string {
  return `\x1b[0;2m${inert(text)}\x1b[0m\r\n`;
}

function causeOf({ reason, exitCode }: Ending): string {
  if (reason === 'exited') return `exited with code ${exitCode}`;
  return {
    lost: 'interrupted by a restart or crash',
    closed: 'closed',
    slept: 'put to sleep',
    stopped: 'stopped',
  }[reason];
}

/** Marks the text above it as a saved screen. */
export function savedMark(ending: Ending, savedAt: number): string {
  const when = new Date(savedAt);
  const two = (value: number) => String(value).padStart(2, '0');
  const day = `${when.getFullYear()}-${two(when.getMonth() + 1)}-${two(when.getDate())}`;
  return note(`── Saved ${day} ${two(when.getHours())}:${two(when.getMinutes())} · ${causeOf(ending)} ──`);
}
