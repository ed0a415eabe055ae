import { inert } from '../protocol/text';

const PLAIN = /^[ -~]*$/;

function widthOf(text: string): number {
  if (PLAIN.test(text)) return text.length;
  // Loading its Unicode tables would take a fifth of the time of `holdfast ls`.
  const { default: stringWidth }: typeof import('string-width') = require('string-width');
  return stringWidth(text);
}

export function table(heading: string[], rows: string[][]): string {
  const cells = [heading, ...rows].map((row) => row.map(inert));
  const widths = heading.map((_, column) =>
    cells.reduce((most, row) => Math.max(most, widthOf(row[column] ?? '')), 0),
  );
  const pad = (cell: string, column: number) => cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell));
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}
