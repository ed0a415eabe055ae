// A terminal's text, whether it is running, ended under this host, or only stored.
import { stripVTControlCharacters } from 'node:util';
import { savedMark } from './notes';
import type { Terminal } from './terminal';

export function plainTextOf({ run, savedText, record }: Terminal, { scrollback = false }): string {
  if (run) return run.read((screen) => screen.text({ scrollback }));
  const lines = stripVTControlCharacters(savedText.read()?.text ?? '')
    .trimEnd()
    .split('\r\n');
  return lines
    .slice(scrollback ? 0 : -record.size.rows)
    .map((line) => line.trimEnd())
    .join('\n');
}

/** A sleeping terminal's last screen, marked as saved. Text and colours alone: no mode of the old program. */
export function savedPictureOf({ run, savedText, record }: Terminal, scrollbackLines: number): string {
  const { ending } = record;
  if (!ending) return '';
  const saved = run
    ? { text: run.read((screen) => screen.coloredText(scrollbackLines)), savedAt: ending.at }
    : savedText.read();
  return (saved?.text ?? '') + savedMark(ending, saved?.savedAt ?? ending.at);
}

/** The scrollback too, even while a full-screen program hides it. */
export function searchableTextOf(terminal: Terminal): string {
  const { run } = terminal;
  if (!run) return plainTextOf(terminal, { scrollback: true });
  return run.read((screen) => screen.searchableText());
}

/** The visible rows, as text and colours. */
export function previewOf({ run, savedText, record }: Terminal): string {
  if (run) return run.read((screen) => screen.coloredText());
  return (savedText.read()?.text ?? '')
    .split('\r\n')
    .slice(-record.size.rows - 1)
    .join('\r\n');
}
