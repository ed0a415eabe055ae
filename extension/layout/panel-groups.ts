// No API tells which tabs share a group of the panel. But a group's panes always fill the panel, so of the
// changes that the user can have made, it was the one that leaves each group as large as it was.
import type { Sizes } from './arrangement';
import { areaOf, cheapest, combinations, sum } from './geometry';

/** Rounding to whole cells changes a group's area by less than this part. */
const ROUNDING = 0.04;
/** Each doubles the ways to try. Nobody splits more often than this without a pause. */
const MAX_NEWCOMERS = 8;

export interface Newcomer {
  terminal: string;
  /** The terminal that was active as it opened. A split opens after that. */
  parent?: string;
}

export interface PanelChange {
  groups: string[][];
  before: Sizes;
  /** Of the terminals that are in the panel now. */
  now: Sizes;
  /** The panel's area before the change. */
  area: number;
  newcomers: Newcomer[];
  wasActive?: string;
}

/** Groups keep their index, even when they are left empty. With no neighbour, the terminal starts a new one. */
function placed(groups: string[][], terminal: string, after?: string): string[][] {
  const others = groups.map((group) => group.filter((other) => other !== terminal));
  if (!after || !others.flat().includes(after)) return [...others, [terminal]];
  return others.map((group) => group.flatMap((other) => (other === after ? [other, terminal] : other)));
}

export function inferGroups({ groups, before, now, area, newcomers, wasActive }: PanelChange): string[][] {
  const areaIn = (sizes: Sizes, group: string[]) => sum(group.map((terminal) => areaOf(sizes.get(terminal))));
  const misfits = (guess: string[][]) =>
    guess.map((group, at) => {
      const filled = areaIn(now, group);
      // A hidden group keeps sizes that may be stale, and takes the panel's when it is shown.
      const expected = [areaIn(before, groups[at] ?? []) || area, area];
      return filled && Math.min(...expected.map((each) => Math.abs(filled - each)));
    });
  const lastPanes = groups.flatMap((group) => group.findLast((terminal) => now.has(terminal)) ?? []);

  if (newcomers.length > 0) {
    const neighbours = newcomers.map(({ parent }, at) => {
      // A tab's menu can also split a terminal that is not the active one.
      if (newcomers.length === 1) return [undefined, parent, ...lastPanes];
      return at < MAX_NEWCOMERS ? [undefined, parent] : [undefined];
    });
    const guesses = combinations(neighbours).map((way) =>
      newcomers.reduce((guess, { terminal }, at) => placed(guess, terminal, way[at]), groups),
    );
    return cheapest(guesses, (guess) => sum(misfits(guess))) ?? groups;
  }

  // Resizing the panel changes every size too, so a pane has moved only if that explains the sizes exactly.
  const fits = (guess: string[][]) => misfits(guess).every((misfit) => misfit <= area * ROUNDING);
  const isSamePanel = [...now].every(([terminal, { rows }]) => rows === before.get(terminal)?.rows);
  if (fits(groups) || !isSamePanel) return groups;
  // Unsplit acts on the active terminal, and a tab is dropped onto it.
  const others = [...now.keys()].filter((terminal) => terminal !== wasActive);
  const active = wasActive && now.has(wasActive) ? [wasActive] : [];
  const moves = [
    ...combinations([[...active, ...others], [undefined]]),
    ...combinations([
      [...others, ...active],
      [...active, ...lastPanes],
    ]),
  ];
  return moves.map(([mover = '', after]) => placed(groups, mover, after)).find(fits) ?? groups;
}
