import * as vscode from 'vscode';
import type { Grid } from './arrangement';

export const isTerminalTab = ({ input }: vscode.Tab) => input instanceof vscode.TabInputTerminal;

/** In the order of `ViewColumn`. The API lists them as they were made. */
export function editorColumns(): vscode.TabGroup[] {
  return vscode.window.tabGroups.all.toSorted((a, b) => a.viewColumn - b.viewColumn);
}

export function terminalTabs(): vscode.Tab[][] {
  return editorColumns().map(({ tabs }) => tabs.filter(isTerminalTab));
}

export function readGrid(): Thenable<Grid> {
  return vscode.commands.executeCommand<Grid>('vscode.getEditorLayout');
}

const columnsOf = ({ groups }: Grid): number =>
  groups ? groups.reduce((count, each) => count + columnsOf(each), 0) : 1;

/** A grid with fewer columns than the window has would merge the user's files, so it is not applied. */
export async function applyGrid(grid: Grid): Promise<void> {
  if (columnsOf(grid) >= editorColumns().length)
    await vscode.commands.executeCommand('vscode.setEditorLayout', grid);
}
