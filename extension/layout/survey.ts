// One look at the window: from the last arrangement and what has happened since, to the present one.
import type * as vscode from 'vscode';
import type { Size } from '../../ptyhost/protocol/terminal';
import type { Tabs } from '../tabs/tabs';
import type { Arrangement, Pane, Sizes } from './arrangement';
import { editorColumns, terminalTabs } from './editor-area';
import { inferColumns } from './editor-columns';
import { areaOf, isPlaceholder, sum } from './geometry';
import { inferGroups, type Newcomer } from './panel-groups';

export interface Survey {
  arrangement: Arrangement;
  /** Of the panel's tabs. */
  sizes: Sizes;
  /** The views in the editor area, Holdfast's or not. */
  columns: vscode.Terminal[][];
}

export interface Evidence {
  tabs: Tabs;
  /** The views that are open, the oldest first. */
  views: vscode.Terminal[];
  /** Of every tab. */
  sizes: Sizes;
  /** The views that have opened or become active since the last survey, the latest first. */
  touched: vscode.Terminal[];
  parentOf(view: vscode.Terminal): vscode.Terminal | undefined;
  /** The largest area that a tab has had, which stands for the panel's while there is no group to measure. */
  peakArea: number;
  /** Whether a terminal still has a place. */
  isKept(terminal: string): boolean;
  /** Whether a group's sizes are not the user's choice. */
  isOwed(panes: Pane<string>[]): boolean;
}

/** A terminal that has no tab keeps its place. */
export function survey(last: Survey, evidence: Evidence): Survey {
  const { tabs, touched, views } = evidence;
  const idOf = (view?: vscode.Terminal) => view && tabs.of(view)?.terminal;
  const idsOf = (some: (vscode.Terminal | undefined)[]) => some.flatMap((view) => idOf(view) ?? []);
  const filled = surveyEditors(last, evidence);
  const inEditors = idsOf(filled.flat());
  const sizes = new Map([...evidence.sizes].filter(([terminal]) => !inEditors.includes(terminal)));
  const shown = idsOf(touched).find((terminal) => sizes.has(terminal)) ?? last.arrangement.shown;

  const known = last.arrangement.panel.flat().map(({ terminal }) => terminal);
  const newcomers = views.flatMap((view): Newcomer | [] => {
    const terminal = idOf(view);
    const isNew = terminal && sizes.has(terminal) && !known.includes(terminal);
    return isNew ? { terminal, parent: idOf(evidence.parentOf(view)) } : [];
  });
  const panel = surveyPanel(last, evidence, { sizes, newcomers, shown, inEditors });

  const editors = filled.map(idsOf);
  for (const [column, terminals] of last.arrangement.editors.entries()) {
    for (const [at, terminal] of terminals.entries()) {
      if (evidence.sizes.has(terminal) || inEditors.includes(terminal)) continue;
      while (editors.length <= column) editors.push([]);
      editors[column]?.splice(at, 0, terminal);
    }
  }
  const slots = terminalTabs().flat();
  const fronts = idsOf(filled.flat().filter((_, at) => slots[at]?.isActive));
  const active = idsOf(touched)[0] ?? last.arrangement.active;
  const isStacked = stackingOf(panel, sizes, shown) ?? last.arrangement.isStacked;
  const columns = filled.map((column) => column.filter((view) => view !== undefined));
  return { arrangement: { panel, isStacked, editors, fronts, shown, active }, sizes, columns };
}

function surveyEditors({ arrangement, columns }: Survey, { tabs, views, touched }: Evidence) {
  const inPanel = arrangement.panel.flat().map(({ terminal }) => tabs.showing(terminal)?.view);
  // Tabs that have come back or been rebuilt are where the arrangement has them.
  const before = Array.from({ length: Math.max(columns.length, arrangement.editors.length) }, (_, at) => {
    const seen = columns[at] ?? [];
    const stored = (arrangement.editors[at] ?? []).flatMap((terminal) => tabs.showing(terminal)?.view ?? []);
    return [...new Set([...seen, ...stored])].filter((view) => views.includes(view));
  });
  const groups = editorColumns();
  const slots = terminalTabs().map((column, at) =>
    column.map(({ label, isActive }) => ({ label, isActive: isActive && groups[at]?.isActive === true })),
  );
  const others = [
    ...views.filter((view) => !inPanel.includes(view)),
    ...views.filter((view) => inPanel.includes(view)),
  ];
  return inferColumns({ slots, before, others, touched });
}

function surveyPanel(
  last: Survey,
  { peakArea, isOwed, isKept }: Evidence,
  now: { sizes: Sizes; newcomers: Newcomer[]; shown?: string; inEditors: string[] },
): Pane<string>[][] {
  const { sizes, newcomers, shown, inEditors } = now;
  const groups = last.arrangement.panel.map((panes) => panes.map(({ terminal }) => terminal));
  const areas = groups.map((group) => sum(group.map((terminal) => areaOf(last.sizes.get(terminal)))));
  const shownArea = areas[groups.findIndex((group) => group.includes(last.arrangement.shown ?? ''))];
  const area = shownArea || Math.max(0, ...areas) || peakArea;
  const shares = new Map(last.arrangement.panel.flat().map(({ terminal, share }) => [terminal, share]));
  return inferGroups({
    groups,
    before: last.sizes,
    now: sizes,
    area,
    newcomers,
    wasActive: last.arrangement.shown,
  })
    .map((group, at) => {
      const staying = group.filter((terminal) => isKept(terminal) && !inEditors.includes(terminal));
      const panes = staying.map((terminal) => ({
        terminal,
        share: shares.get(terminal) ?? 1 / staying.length,
      }));
      if (panes.length === 1) return evened(panes);
      // A hidden group's sizes may be stale. A pane that comes or goes evens out the others.
      if (staying.includes(shown ?? '') && !isOwed(panes)) return measured(panes, sizes);
      const present = (terminals: string[], among: Sizes) =>
        terminals.filter((each) => among.has(each)).join();
      const isIntact =
        staying.some((each) => !sizes.has(each)) ||
        [present(staying, sizes), ''].includes(present(groups[at] ?? [], last.sizes));
      return isIntact || isOwed(panes) ? panes : evened(panes);
    })
    .filter((panes) => panes.length > 0);
}

function evened(panes: Pane<string>[]): Pane<string>[] {
  return panes.map(({ terminal }) => ({ terminal, share: 1 / panes.length }));
}

/** The panes that have a tab divide what those without one leave. */
function measured(panes: Pane<string>[], sizes: Sizes): Pane<string>[] {
  const present = panes.flatMap(({ terminal }) => sizes.get(terminal) ?? []);
  if (present.some(isPlaceholder)) return panes;
  const total = sum(panes.map(({ share }) => share));
  const left = sum(panes.map(({ terminal, share }) => (sizes.has(terminal) ? share : 0))) / total;
  const area = sum(present.map(areaOf));
  return panes.map(({ terminal, share }) => {
    const exact = sizes.has(terminal) ? (areaOf(sizes.get(terminal)) / area) * left : share / total;
    return { terminal, share: Number(exact.toFixed(3)) };
  });
}

/** Undefined while the panes are even, which looks the same either way. */
function stackingOf(panel: Pane<string>[][], sizes: Sizes, shown: string | undefined): boolean | undefined {
  const panes = panel.find((each) => each.some(({ terminal }) => terminal === shown)) ?? [];
  const present = panes.flatMap(({ terminal }) => sizes.get(terminal) ?? []);
  const varies = (axis: keyof Size) => new Set(present.map((size) => size[axis])).size > 1;
  return varies('rows') === varies('columns') ? undefined : varies('rows');
}
