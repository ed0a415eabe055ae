import { homedir } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Size } from '../../ptyhost/protocol/terminal';
import type { Place } from '../tabs/opener';
import type { Arrangement } from './arrangement';
import { applyGrid, editorColumns, terminalTabs } from './editor-area';
import { isPlaceholder } from './geometry';

/** A step that takes longer is not waited for, which at worst leaves a tab out of place. */
const STEP_MS = 10_000;
/** Showing a placeholder has no effect on its column if it was not in that column after all. */
const SWITCH_MS = 2000;
const POLL_MS = 10;

export type OpenAt = (terminal: string, place: Place) => vscode.Terminal;

export interface Site {
  /** Tabs that VS Code has started in place of those that it lost. They are closed. */
  strays: vscode.Terminal[];
  /** Those that it has started in the panel while the rebuilt tabs were opening. */
  lateStrays?(): Promise<vscode.Terminal[]>;
  /** The views of the editor area's terminal tabs, in order, where all of them are strays. */
  placeholders: vscode.Terminal[];
  /** The panel is known to be visible, or is to be revealed. */
  showsPanel: boolean;
  /** The window has only just opened, so the focus is in the active editor column. */
  isStarting: boolean;
}

/** Opens a tab for each terminal of the arrangement, in its place. Takes no focus. */
export async function rebuild(
  arrangement: Arrangement,
  open: OpenAt,
  site: Site,
  sizeOf: (terminal: string) => Size | undefined,
): Promise<void> {
  const views = new Map<string | undefined, vscode.Terminal>();
  const openAt: OpenAt = (terminal, place) => {
    const view = open(terminal, place);
    views.set(terminal, view);
    return view;
  };
  const reveal = (terminal?: string) => views.get(terminal)?.show(true);
  const { panel, editors, fronts, active, shown = panel[0]?.[0]?.terminal } = arrangement;

  openPanel(arrangement, openAt);
  if (site.showsPanel) reveal(shown);
  if (editors.flat().length > 0) await openEditors(arrangement, openAt, site);

  // The panel closes with its last terminal, and each split makes itself active, so the rest waits for them all.
  await Promise.race([Promise.all([...views.values()].map(({ processId }) => processId)), delay(STEP_MS)]);
  const late = (await site.lateStrays?.()) ?? [];
  const showsPanel = site.showsPanel || late.length > 0;
  fronts.forEach(reveal);
  const first = panel[0]?.[0]?.terminal;
  if (first && !showsPanel) await until(() => sizeOf(first) !== undefined);
  // Only a visible panel lays its tabs out.
  const size = first && sizeOf(first);
  if (showsPanel || (size && !isPlaceholder(size))) reveal(shown);
  if (fronts.includes(active ?? '')) reveal(active);
  for (const stray of [...site.strays, ...late]) stray.dispose();
}

/** A terminal can be split only before it has opened, so nothing here may wait. */
function openPanel({ panel }: Arrangement, open: OpenAt): void {
  // Without a folder, a split would wait for its parent's.
  const cwd = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  for (const panes of panel) {
    let parentTerminal: vscode.Terminal | undefined;
    for (const { terminal } of panes) {
      const place = parentTerminal
        ? { location: { parentTerminal }, cwd }
        : { location: vscode.TerminalLocation.Panel };
      parentTerminal = open(terminal, place);
    }
  }
}

async function openEditors({ editors, grid, fronts }: Arrangement, open: OpenAt, site: Site) {
  const files = editorColumns().map(
    ({ activeTab }) => (activeTab?.input as { uri?: vscode.Uri } | undefined)?.uri,
  );
  const focused = site.isStarting ? vscode.window.tabGroups.activeTabGroup.viewColumn : undefined;
  const unclaimed = [...site.placeholders];
  const placeholders = terminalTabs().map(({ length }) => unclaimed.splice(0, length));
  if (grid) await applyGrid(grid);
  for (const [column, terminals] of editors.entries()) {
    const location = { viewColumn: column + 1, preserveFocus: true };
    for (const [at, terminal] of terminals.entries()) {
      const count = terminalTabs().flat().length;
      const placeholder = at === 0 ? placeholders[column]?.[0] : undefined;
      // A new tab opens beside the front one: the first beside a stray, and the others each beside the last.
      if (placeholder) {
        placeholder.show(true);
        await until(() => terminalTabs()[column]?.some(({ isActive }) => isActive), SWITCH_MS);
        await vscode.commands.executeCommand('noop');
      }
      open(terminal, { location });
      await until(() => terminalTabs().flat().length > count);
    }
    // No API opens a terminal behind a file, so the file is uncovered again, with the focus that it had.
    const file = files[column];
    if (file && terminals.length > 0 && !terminals.some((terminal) => fronts.includes(terminal)))
      await vscode.commands.executeCommand('vscode.open', file, {
        ...location,
        preserveFocus: focused !== column + 1,
      });
  }
}

async function until(holds: () => boolean | undefined, limitMs = STEP_MS): Promise<void> {
  const deadline = Date.now() + limitMs;
  while (!holds() && Date.now() < deadline) await delay(POLL_MS);
}
