import * as vscode from 'vscode';
import { newTerminalId } from '../../ptyhost/client/create';
import { HoldfastError } from '../../ptyhost/protocol/errors';
import type { AgentWish } from '../../ptyhost/protocol/tab-order';
import type { Machines, TerminalRef } from '../machines';
import type { Workspace } from '../workspace';
import type { Look, Opener, Plan } from './opener';
import type { Reports } from './reports';
import type { Tab, Tabs } from './tabs';

export interface GoToOptions {
  readOnly?: boolean;
  /** Where a new tab opens. */
  editor?: boolean;
}

const placeOf = ({ editor }: GoToOptions) => ({
  location: editor ? vscode.TerminalLocation.Editor : vscode.TerminalLocation.Panel,
});

/** Takes the user to a terminal, in the tab that it has or in a new one. */
export class Guide {
  constructor(
    private readonly machines: Machines,
    private readonly tabs: Tabs,
    private readonly workspace: Workspace,
    private readonly opener: Opener,
    private readonly reports: Reports,
  ) {}

  async goTo({ id, ssh }: TerminalRef, options: GoToOptions = {}): Promise<void> {
    const { readOnly } = options;
    const tab = this.tabs.showing(id);
    // A tab that watches and one that types give way to each other.
    if (tab && Boolean(tab.readOnly) === Boolean(readOnly)) return tab.view.show();
    const [terminal, open] = await Promise.all([this.claim({ id, ssh }, readOnly), this.opener.ready()]);
    const plan: Plan = { terminal: id, ssh, readOnly, origin: 'attached' };
    const raced = this.opener.viewFor(id) ?? (tab ? undefined : this.tabs.showing(id)?.view);
    (raced ?? open(plan, terminal, placeOf(options))).show();
  }

  /** Starts, resumes or forks an agent in a tab. Resolves once it runs, and fails as the host's request does. */
  async openAgent(wish: AgentWish, options: GoToOptions = {}): Promise<TerminalRef> {
    const isNew = !('terminal' in wish);
    const terminal = isNew ? undefined : await this.claim({ id: wish.terminal });
    const id = terminal?.id ?? newTerminalId();
    const look = isNew
      ? { icon: wish.icon, color: wish.color, name: wish.name ?? '', named: !!wish.name }
      : {};
    const shown = this.tabs.showing(id);
    const tab = shown && !shown.readOnly ? shown : await this.openForErrand(id, terminal ?? look, options);
    tab.view.show();
    await this.reports.sendErrand(tab, isNew ? { workspace: this.workspace.key, ...wish } : wish);
    return { id };
  }

  /** A terminal that the user has asked for reopens by itself again. */
  private async claim(ref: TerminalRef, readOnly = false) {
    const machine = this.machines.of(ref);
    const terminal = await machine.request('terminal/get', { terminal: ref.id });
    const isOwn = !ref.ssh && !readOnly && terminal.collection === 'active' && this.workspace.owns(terminal);
    if (isOwn && terminal.detached)
      await machine.request('terminal/update', { terminal: terminal.id, detached: false });
    return terminal;
  }

  private async openForErrand(terminal: string, look: Look, options: GoToOptions): Promise<Tab> {
    const open = await this.opener.ready();
    const view = open({ terminal, origin: 'attached', awaitsErrand: true }, look, placeOf(options));
    view.show();
    let waiting: vscode.Disposable | undefined;
    return new Promise<Tab>((resolve, reject) => {
      const closed = new HoldfastError('Disconnected', 'The tab closed before the agent had started.');
      waiting = vscode.Disposable.from(
        this.tabs.onDidAdd((tab) => tab.view === view && resolve(tab)),
        vscode.window.onDidCloseTerminal((other) => other === view && reject(closed)),
      );
    }).finally(() => waiting?.dispose());
  }
}
