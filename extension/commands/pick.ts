import { homedir } from 'node:os';
import * as vscode from 'vscode';
import type { TerminalInfo } from '../../ptyhost/protocol/terminal';
import type { Host } from '../host';
import type { Tabs } from '../tabs/tabs';
import type { Workspace } from '../workspace';

interface Item extends vscode.QuickPickItem {
  terminal?: TerminalInfo;
}

/** A quick pick over all running terminals, this workspace's first. */
export async function pickTerminal(
  { host, tabs, workspace }: { host: Host; tabs: Tabs; workspace: Workspace },
  placeHolder: string,
): Promise<TerminalInfo | undefined> {
  const running = await host.running();
  if (running.length === 0) {
    void offerNew();
    return undefined;
  }
  const section = (label: string, isOwn: boolean): Item[] => [
    { label, kind: vscode.QuickPickItemKind.Separator },
    ...running
      .filter((terminal) => workspace.owns(terminal) === isOwn)
      .map((terminal) => item(terminal, tabs)),
  ];
  const items = [...section('this workspace', true), ...section('elsewhere', false)];
  const options = { placeHolder, matchOnDescription: true, matchOnDetail: true };
  return (await vscode.window.showQuickPick(items, options))?.terminal;
}

function item(terminal: TerminalInfo, tabs: Tabs): Item {
  const { id, name, named, program, cwd, viewers } = terminal;
  const elsewhere = viewers > 0 ? 'shown elsewhere' : 'detached';
  const facts = [...(named ? [program] : []), tabs.showing(id) ? 'in this window' : elsewhere, id];
  const folder = `${cwd}/`.startsWith(`${homedir()}/`) ? cwd.replace(homedir(), '~') : cwd;
  return {
    terminal,
    iconPath: new vscode.ThemeIcon('terminal'),
    label: withoutIcons(name),
    description: withoutIcons(facts.join(' · ')),
    detail: withoutIcons(folder),
  };
}

/** A quick pick draws `$(name)` as an icon unless it is escaped. */
function withoutIcons(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, '\\$&');
}

async function offerNew(): Promise<void> {
  if (await vscode.window.showInformationMessage('No Holdfast terminal is running.', 'New Terminal')) {
    await vscode.commands.executeCommand('holdfast.newTerminal');
  }
}
