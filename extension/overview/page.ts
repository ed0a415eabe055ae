import * as vscode from 'vscode';
import { messageOf } from '../../ptyhost/protocol/errors';
import { randomToken } from '../../ptyhost/wire/proof';
import type { Services } from '../services';
import type { Feed } from './feed';
import { cardHandlers, type Handlers, historyHandlers } from './handlers';
import type { ToPage } from './messages';
import { validate } from './validate';

function htmlFor(webview: vscode.Webview, folder: vscode.Uri): string {
  const nonce = randomToken();
  const file = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(folder, name));
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource}`,
    `font-src ${webview.cspSource}`,
  ];
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Holdfast Overview</title>
    <link rel="stylesheet" href="${file('main.css')}">
  </head>
  <body><div id="page"></div><script nonce="${nonce}" src="${file('main.js')}"></script></body>
</html>`;
}

/** Puts the page into a panel, and serves it until the panel closes. */
export function servePage(panel: vscode.WebviewPanel, folder: vscode.Uri, services: Services, feed: Feed) {
  const { webview } = panel;
  let isOpen = true;
  /** A panel counts as visible even in a minimised window, which only the page knows of. */
  let isPageShown = false;
  let wasVisible = panel.visible;
  const post = (message: ToPage) => void (isOpen && webview.postMessage(message));
  const follow = () => (panel.visible && isPageShown ? feed.start(post) : feed.stop());

  const handlers: Handlers = {
    ...cardHandlers(services, feed),
    ...historyHandlers(services),
    shown({ isShown }) {
      isPageShown = isShown;
      follow();
    },
  };
  webview.onDidReceiveMessage(async (message: unknown) => {
    const { id, name, params } = Object(message);
    if (typeof id !== 'number') return;
    try {
      validate(name, params);
      post({ type: 'reply', id, result: await handlers[name](params) });
    } catch (error) {
      post({ type: 'reply', id, error: messageOf(error) });
    }
  });
  panel.onDidChangeViewState(() => {
    if (panel.visible !== wasVisible) follow();
    wasVisible = panel.visible;
  });
  panel.onDidDispose(() => {
    isOpen = false;
    feed.stop();
    feed.preview([]);
  });
  webview.options = { enableScripts: true, enableForms: true, localResourceRoots: [folder] };
  webview.html = htmlFor(webview, folder);
}
