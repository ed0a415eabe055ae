import stringWidth from 'string-width';
import { inert } from '../protocol/text';

const PLAIN = /^[ -~]*$/;
const widthOf = (text: string) => (PLAIN.test(text) ? text.length : stringWidth(text));

export function table(heading: string[], rows: string[][]): string {
  const cells = [heading, ...rows].map((row) => row.map(inert));
  const widths = heading.map((_, column) =>
    cells.reduce((most, row) => Math.max(most, widthOf(row[column] ?? '')), 0),
  );
  const pad = (cell: string, column: number) => cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell));
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}
