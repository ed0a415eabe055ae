import type { Size } from '../../ptyhost/protocol/terminal';

export interface Pane<T> {
  terminal: T;
  /** Its part of the group. */
  share: number;
}

/** What `vscode.getEditorLayout` returns. */
export interface Grid {
  orientation?: number;
  size?: number;
  groups?: Grid[];
}

/** Where a window's tabs are. It holds no text, and names terminals by id or, for the host, by number. */
export interface Arrangement<T = string> {
  panel: Pane<T>[][];
  /** The panel is at the side, where panes stand one above the other. */
  isStacked?: boolean;
  /** The terminals of each editor column. */
  editors: T[][];
  grid?: Grid;
  /** Those that are the front tab of their editor column. */
  fronts: T[];
  /** The panel's active terminal. */
  shown?: T;
  active?: T;
}

export const EMPTY: Arrangement = { panel: [], editors: [], fronts: [] };

export function terminalsIn<T>({ panel, editors }: Arrangement<T>): T[] {
  return [...panel.flat().map(({ terminal }) => terminal), ...editors.flat()];
}

/** Leaves out the terminals for which there is no new name. */
export function renamed<T, U>(from: Arrangement<T>, rename: (terminal: T) => U | undefined): Arrangement<U> {
  const all = (terminals: T[]) => terminals.map(rename).filter((terminal) => terminal !== undefined);
  const one = (terminal?: T) => (terminal === undefined ? undefined : rename(terminal));
  const panel = from.panel.map((panes) =>
    panes.flatMap(({ terminal, share }) => all([terminal]).map((terminal) => ({ terminal, share }))),
  );
  return {
    panel: panel.filter((panes) => panes.length > 0),
    editors: from.editors.map(all),
    isStacked: from.isStacked,
    grid: from.grid,
    fronts: all(from.fronts),
    shown: one(from.shown),
    active: one(from.active),
  };
}

export function only(from: Arrangement, isKept: (terminal: string) => boolean): Arrangement {
  return renamed(from, (terminal) => (isKept(terminal) ? terminal : undefined));
}

/** The arrangement after `added` has been opened, which puts its groups last. */
export function joined(base: Arrangement, added: Arrangement): Arrangement {
  const moved = new Set(terminalsIn(added));
  const rest = only(base, (terminal) => !moved.has(terminal));
  const columns = Math.max(rest.editors.length, added.editors.length);
  return {
    panel: [...rest.panel, ...added.panel],
    editors: Array.from({ length: columns }, (_, at) => [
      ...(rest.editors[at] ?? []),
      ...(added.editors[at] ?? []),
    ]),
    isStacked: rest.isStacked ?? added.isStacked,
    grid: added.grid ?? rest.grid,
    fronts: [...rest.fronts, ...added.fronts],
    shown: added.shown ?? rest.shown,
    active: added.active ?? rest.active,
  };
}

/** Each terminal in a panel group of its own. */
export function unsplit(terminals: string[]): Arrangement {
  return { ...EMPTY, panel: terminals.map((terminal) => [{ terminal, share: 1 }]) };
}

export type Sizes = ReadonlyMap<string, Size>;
