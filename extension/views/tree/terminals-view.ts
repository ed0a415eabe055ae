import * as vscode from 'vscode';
import { registerAll } from '../../actions/register';
import { allTargets } from '../../actions/targets';
import type { Services } from '../../services';
import { liveTargets } from '../attention/needs';
import { tallyOf } from '../wording';
import { dragging } from './dragging';
import { HistoryCache } from './history-cache';
import { Outline } from './outline';
import { RowProvider } from './rows';

/** Hidden, it only keeps its badge up to date, and lets the host idle out. */
export function showTerminalsView(services: Services): vscode.Disposable {
  const { machines } = services;
  const history = new HistoryCache(update);
  const outline = new Outline(services, history);
  const provider = new RowProvider(() => outline.rows());
  const view = vscode.window.createTreeView('holdfast.terminals', {
    treeDataProvider: provider,
    canSelectMany: true,
    dragAndDropController: dragging(services),
  });
  let hold: vscode.Disposable | undefined;

  function update(): void {
    const { waiting } = tallyOf(liveTargets(machines).map(({ terminal }) => terminal));
    view.badge = waiting > 0 ? { value: waiting, tooltip: `${waiting} waiting for you` } : undefined;
    if (view.visible) provider.update();
  }

  function refresh(): void {
    const before = hold;
    hold = view.visible ? machines.hold() : undefined;
    before?.dispose();
    history.expire();
    update();
  }

  refresh();
  return vscode.Disposable.from(
    view,
    provider,
    { dispose: () => hold?.dispose() },
    view.onDidChangeVisibility(refresh),
    machines.onDidConnect(({ machine }) => machine === machines.local && refresh()),
    machines.onDidChange(update),
    vscode.workspace.onDidChangeWorkspaceFolders(update),
    registerAll({
      // The user's request also starts a host that was stopped.
      refresh: () => allTargets(services).finally(refresh),
    }),
  );
}
