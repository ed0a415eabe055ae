import * as vscode from 'vscode';
import type { Services } from '../../services';
import { tallyOf } from '../wording';
import { liveTargets } from './needs';

/** Counts over every project and machine. It is hidden while nothing runs. */
export function showCounts({ machines }: Services): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('holdfast.counts', vscode.StatusBarAlignment.Left, 0);
  item.name = 'Holdfast';
  let shown = '';
  const update = () => {
    const { running, waiting, text } = tallyOf(liveTargets(machines).map(({ terminal }) => terminal));
    if (text === shown) return;
    shown = text;
    const isNeeded = waiting > 0;
    item.text = `$(terminal) ${running}${isNeeded ? ` $(bell-dot) ${waiting}` : ''}`;
    item.tooltip = `Holdfast: ${text}`;
    item.accessibilityInformation = { label: `Holdfast: ${text}`, role: 'button' };
    item.backgroundColor = isNeeded ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    item.command = isNeeded ? 'holdfast.goToNext' : 'holdfast.terminals.focus';
    if (running > 0) item.show();
    else item.hide();
  };
  return vscode.Disposable.from(item, machines.onDidChange(update));
}
