import { homedir } from 'node:os';
import * as vscode from 'vscode';
import type { TerminalInfo } from '../../ptyhost/protocol/terminal';
import type { Host } from '../host';
import type { Machines } from '../machines';
import { withoutIcons } from '../report';
import type { Tabs } from '../tabs/tabs';
import type { Workspace } from '../workspace';

/** A long list is slow to appear, so the rest follows these once they have. */
const FIRST_ITEMS = 40;
const REST_MS = 250;

interface Item extends vscode.QuickPickItem {
  terminal?: TerminalInfo;
}

/** A quick pick over the active terminals: this workspace's first, and running before sleeping. */
export async function pickTerminal(
  { host, machines, tabs, workspace }: { host: Host; machines: Machines; tabs: Tabs; workspace: Workspace },
  placeHolder: string,
): Promise<TerminalInfo | undefined> {
  const { mirror } = machines.local;
  const all = mirror.session ? [...mirror.terminals.values()] : await host.listAll();
  const terminals = all.filter(({ collection }) => collection === 'active');
  if (terminals.length === 0) {
    void offerNew();
    return undefined;
  }
  const shown = new Set(tabs.all.map(({ terminal }) => terminal));
  const owned = new Set(terminals.filter((terminal) => workspace.owns(terminal)));
  const endOf = ({ ending }: TerminalInfo) => ending?.at ?? Number.MAX_SAFE_INTEGER;
  const listed = terminals.sort((a, b) => endOf(b) - endOf(a));
  const section = (label: string, isOwn: boolean): Item[] => [
    { label, kind: vscode.QuickPickItemKind.Separator },
    ...listed.filter((terminal) => owned.has(terminal) === isOwn).map((terminal) => item(terminal, shown)),
  ];
  const items = [...section('this workspace', true), ...section('elsewhere', false)];
  return (await choose(items, placeHolder))?.terminal;
}

function choose(items: Item[], placeholder: string): Promise<Item | undefined> {
  const pick = vscode.window.createQuickPick<Item>();
  Object.assign(pick, {
    placeholder,
    matchOnDescription: true,
    matchOnDetail: true,
    keepScrollPosition: true,
  });
  pick.items = items.slice(0, FIRST_ITEMS);
  pick.show();
  const addRest = () => {
    const { activeItems } = pick;
    Object.assign(pick, { items, activeItems });
  };
  const timer = items.length > FIRST_ITEMS ? setTimeout(addRest, REST_MS) : undefined;
  return new Promise<Item | undefined>((resolve) => {
    pick.onDidAccept(() => pick.selectedItems[0] && resolve(pick.selectedItems[0]));
    pick.onDidHide(() => resolve(undefined));
  }).finally(() => {
    clearTimeout(timer);
    pick.dispose();
  });
}

function item(terminal: TerminalInfo, shown: Set<string>): Item {
  const { id, name, named, program, cwd, viewers, ending, icon } = terminal;
  const elsewhere = ending ? 'sleeping' : viewers > 0 ? 'shown elsewhere' : 'detached';
  const facts = [...(named ? [program] : []), shown.has(id) ? 'in this window' : elsewhere, id];
  const folder = `${cwd}/`.startsWith(`${homedir()}/`) ? cwd.replace(homedir(), '~') : cwd;
  return {
    terminal,
    iconPath: new vscode.ThemeIcon(icon ?? 'terminal'),
    label: withoutIcons(name),
    description: withoutIcons(facts.join(' · ')),
    detail: withoutIcons(folder),
  };
}

async function offerNew(): Promise<void> {
  if (await vscode.window.showInformationMessage('There is no Holdfast terminal.', 'New Terminal')) {
    await vscode.commands.executeCommand('holdfast.newTerminal');
  }
}
