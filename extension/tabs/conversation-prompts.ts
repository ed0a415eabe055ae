import * as vscode from 'vscode';
import { reportError } from '../report';
import type { Reports } from './reports';
import type { Tab, Tabs } from './tabs';

/** Offers the conversations of an agent that could not be resumed, once the user is at its tab. */
export function offerConversations(tabs: Tabs, reports: Reports): vscode.Disposable {
  const since = Date.now();
  const offered = new WeakMap<Tab, number>();
  const offer = () => {
    const tab = tabs.active;
    const lackedAt = tab && reports.of(tab)?.lackedConversationAt;
    if (!tab || !lackedAt || lackedAt <= (offered.get(tab) ?? since)) return;
    offered.set(tab, lackedAt);
    const ref = { id: tab.terminal, ssh: tab.ssh };
    vscode.commands.executeCommand('holdfast.pickConversation', ref).then(undefined, reportError);
  };
  return vscode.Disposable.from(reports.onDidReport(offer), vscode.window.onDidChangeActiveTerminal(offer));
}
