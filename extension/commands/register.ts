import * as vscode from 'vscode';
import { contributes } from '../../package.json';
import { messageOf } from '../../ptyhost/protocol/errors';
import type { Host } from '../host';
import type { DefaultProfile } from '../launcher/default-profile';
import type { Machines, TerminalRef } from '../machines';
import { asText, log, reportError } from '../report';
import type { Closer } from '../tabs/closer';
import type { Guide } from '../tabs/guide';
import type { Names } from '../tabs/names';
import type { Opener } from '../tabs/opener';
import type { Tab, Tabs } from '../tabs/tabs';
import type { Workspace } from '../workspace';
import { pickTerminal } from './pick';

const PROFILE = 'holdfast.terminal';

interface Parts {
  host: Host;
  tabs: Tabs;
  workspace: Workspace;
  opener: Opener;
  closer: Closer;
  guide: Guide;
  machines: Machines;
  names: Names;
  defaultProfile: DefaultProfile;
}

export function registerCommands(parts: Parts): vscode.Disposable {
  const { machines, tabs, opener, closer, guide, names, defaultProfile } = parts;
  const onActiveTab = (act: (tab: Tab) => Promise<unknown>) => async () => {
    if (tabs.active) await act(tabs.active);
    else void vscode.window.showInformationMessage('The active terminal is not a Holdfast terminal.');
  };
  const commands: Record<string, () => Promise<unknown>> = {
    newTerminal: () => opener.openNew(vscode.TerminalLocation.Panel),
    newTerminalInEditor: () => opener.openNew(vscode.TerminalLocation.Editor),
    splitTerminal: () => (vscode.window.activeTerminal ? opener.splitActive() : opener.openNew(undefined)),
    attachTerminal: async () => {
      const terminal = await pickTerminal(parts, 'Choose a terminal to show in this window');
      if (terminal) await guide.goTo({ id: terminal.id });
    },
    detachTerminal: onActiveTab((tab) => closer.detach(tab)),
    closeTerminal: async () => {
      const id = tabs.active?.terminal ?? (await pickTerminal(parts, 'Choose a terminal to close'))?.id;
      if (id) await closer.close([{ id, ssh: tabs.active?.ssh }]);
    },
    renameTerminal: onActiveTab(async (tab) => {
      const name = await vscode.window.showInputBox({ prompt: 'Name of the terminal', value: tab.view.name });
      if (name) await names.rename(tab, name);
    }),
    clearTerminal: onActiveTab(({ terminal, ssh }) =>
      machines.of({ ssh }).request('terminal/clear', { terminal }),
    ),
    useAsDefault: () => defaultProfile.use(),
    stopUsingAsDefault: () => defaultProfile.stopUsing(),
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`holdfast.${name}`, () => run().catch(reportError)),
    ),
    // The views and the overview call these, and report what fails.
    vscode.commands.registerCommand('holdfast.goTo', guide.goTo, guide),
    vscode.commands.registerCommand('holdfast.openAgent', guide.openAgent, guide),
    vscode.commands.registerCommand('holdfast.closeTerminals', (refs: TerminalRef[]) => closer.close(refs)),
    vscode.window.registerTerminalProfileProvider(PROFILE, {
      provideTerminalProfile: async () => new vscode.TerminalProfile(await opener.optionsForNew()),
    }),
  );
}

/** Where Holdfast cannot run, each command says why, and those that open a terminal open an ordinary one. */
export function registerRefusals(cause: unknown): vscode.Disposable {
  const reason = messageOf(cause);
  log.warn(reason);
  const ordinary = { message: `Holdfast: ${reason} This is an ordinary terminal, which ends with its tab.` };
  const refuse = (command: string) => {
    const location = command.endsWith('InEditor')
      ? vscode.TerminalLocation.Editor
      : vscode.TerminalLocation.Panel;
    if (/\.(new|split)Terminal/.test(command)) vscode.window.createTerminal({ ...ordinary, location }).show();
    else void vscode.window.showWarningMessage(asText(reason));
  };
  return vscode.Disposable.from(
    ...contributes.commands.map(({ command }) =>
      vscode.commands.registerCommand(command, () => refuse(command)),
    ),
    vscode.window.registerTerminalProfileProvider(PROFILE, {
      provideTerminalProfile: () => new vscode.TerminalProfile(ordinary),
    }),
  );
}
