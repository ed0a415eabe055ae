import * as vscode from 'vscode';
import type { Services } from '../services';
import { Feed } from './feed';
import { servePage } from './page';

const VIEW_TYPE = 'holdfast.overview';

/** A window has one overview at most. */
export function activateOverview(context: vscode.ExtensionContext, services: Services): vscode.Disposable {
  const folder = vscode.Uri.joinPath(context.extensionUri, 'dist/webview');
  const feed = new Feed(services);
  let current: vscode.WebviewPanel | undefined;

  function adopt(panel: vscode.WebviewPanel): void {
    // VS Code revives a hidden tab only when it is shown, by when the user may have opened another.
    current?.dispose();
    current = panel;
    panel.iconPath = vscode.Uri.joinPath(context.extensionUri, 'media/icon.png');
    panel.onDidDispose(() => {
      current = undefined;
    });
    servePage(panel, folder, services, feed);
  }

  function open(): void {
    // Going to a terminal and back must keep the scroll position and any half-written answer.
    const options = { retainContextWhenHidden: true };
    if (current) current.reveal();
    else adopt(vscode.window.createWebviewPanel(VIEW_TYPE, 'Overview', vscode.ViewColumn.Active, options));
  }

  async function float(): Promise<void> {
    open();
    await vscode.commands.executeCommand('workbench.action.moveEditorToNewWindow');
  }

  return vscode.Disposable.from(
    feed,
    vscode.commands.registerCommand('holdfast.openOverview', open),
    vscode.commands.registerCommand('holdfast.floatOverview', float),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: async (panel) => adopt(panel),
    }),
  );
}
