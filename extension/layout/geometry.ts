import type { Size } from '../../ptyhost/protocol/terminal';

/** What a pane takes beside its cells at a usual font size: padding, scroll bar and the part of a cell left over. */
const MARGIN: Size = { columns: 4.6, rows: 0.5 };
/** VS Code's commands move a sash by this many cells. */
const STEP = 4;
/** Past this many sashes, trying every rounding takes too long. */
const MAX_ROUNDED_SASHES = 10;

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** Panes fill their group, whether they stand side by side or, in a panel at the side, one above the other. */
export function areaOf(size: Size | undefined): number {
  return size ? (size.columns + MARGIN.columns) * (size.rows + MARGIN.rows) : 0;
}

/** What VS Code gives a tab that it has not laid out. */
export function isPlaceholder({ columns, rows }: Size): boolean {
  return columns === 80 && rows === 30;
}

/** Every way to take one of each. */
export function combinations<T>(choices: T[][]): T[][] {
  return choices.reduce<T[][]>(
    (ways, options) => ways.flatMap((way) => options.map((option) => [...way, option])),
    [[]],
  );
}

/** The first of the best. */
export function cheapest<T>(options: T[], cost: (option: T) => number): T | undefined {
  const costs = options.map(cost);
  return options[costs.indexOf(Math.min(...costs))];
}

/** How many steps each sash has to move forward, so that the worst pane comes closest to its share. */
export function stepsToward(shares: number[], sizes: Size[], axis: keyof Size): number[] {
  const lengths = sizes.map((size) => size[axis] + MARGIN[axis]);
  const scale = sum(lengths) / sum(shares);
  const ideal = shares.slice(1).map((_, at) => {
    const before = (values: number[]) => sum(values.slice(0, at + 1));
    return (before(shares) * scale - before(lengths)) / STEP;
  });
  const nearest = ideal.map(Math.round);
  if (ideal.length > MAX_ROUNDED_SASHES) return nearest;
  const worstMiss = (steps: number[]) => {
    const off = [0, ...ideal.map((exact, at) => (steps[at] ?? 0) - exact), 0];
    return Math.max(...off.slice(1).map((miss, at) => Math.abs(miss - (off[at] ?? 0))));
  };
  return (
    cheapest(combinations(ideal.map((exact) => [Math.floor(exact), Math.ceil(exact)])), worstMiss) ?? nearest
  );
}
