import * as vscode from 'vscode';
import { isError, messageOf } from '../ptyhost/protocol/errors';

export const log = vscode.window.createOutputChannel('Holdfast', { log: true });

/** Notifications turn `[text](command:…)` into a link, and names and paths must stay text. */
export function asText(message: string): string {
  return message.replaceAll('](', ']\u200b(');
}

/** Quick picks and the status bar draw `$(name)` as an icon unless it is escaped. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, '\\$&');
}

/** For work that nobody asked for, and that the next host or event repeats. */
export function logError(error: unknown): void {
  log.warn(messageOf(error));
}

export function reportError(error: unknown): void {
  log.error(messageOf(error));
  if (isError(error, 'ClientOutdated')) void offerReload();
  else void vscode.window.showErrorMessage(asText(`Holdfast: ${messageOf(error)}`));
}

async function offerReload(): Promise<void> {
  const message =
    'A newer Holdfast is running. Reload this window, after updating the extension if need be. Your terminals keep running.';
  if (await vscode.window.showWarningMessage(message, 'Reload Window')) {
    await vscode.commands.executeCommand('workbench.action.reloadWindow');
  }
}
