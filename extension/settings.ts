import * as vscode from 'vscode';
import { writeSettings } from '../ptyhost/client/settings';
import type { StateFolder } from '../ptyhost/system/paths';
import { reportError } from './report';

/** Keeps the host's copy of the settings up to date. */
export function shareSettings(folder: StateFolder): vscode.Disposable {
  const share = () => {
    const settings = vscode.workspace.getConfiguration();
    writeSettings(folder, {
      ...settings.get<object>('holdfast'),
      unicodeVersion: settings.get('terminal.integrated.unicodeVersion'),
    }).catch(reportError);
  };
  share();
  return vscode.workspace.onDidChangeConfiguration(({ affectsConfiguration }) => {
    if (['holdfast', 'terminal.integrated.unicodeVersion'].some((name) => affectsConfiguration(name)))
      share();
  });
}
