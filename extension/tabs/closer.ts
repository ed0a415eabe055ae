import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { TerminalInfo } from '../../ptyhost/protocol/terminal';
import { unless } from '../../ptyhost/system/files';
import type { Host } from '../host';
import { reportError } from '../report';
import type { Workspace } from '../workspace';
import type { Opener } from './opener';
import type { Tab, Tabs } from './tabs';

/** Tabs that close within this time of each other, as with Kill All Terminals, get one question. */
const BATCH_MS = 200;
/** Time for a viewer to die, and for VS Code to report that, after its editor tab has closed. */
const SILENT_CLOSE_MS = 1500;
const MAX_LISTED = 10;

/** Only the user's close ends a process, and a busy one only after the user confirms. */
export class Closer implements vscode.Disposable {
  private batch: Tab[] = [];
  private timer: NodeJS.Timeout | undefined;
  private readonly subscription = vscode.Disposable.from(
    vscode.window.onDidCloseTerminal((view) => this.viewClosed(view)),
    vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
      if (closed.some(({ input }) => input instanceof vscode.TabInputTerminal)) void this.findSilentCloses();
    }),
  );

  constructor(
    private readonly host: Host,
    private readonly tabs: Tabs,
    private readonly workspace: Workspace,
    private readonly opener: Opener,
  ) {}

  closedByUser(tab: Tab): void {
    this.tabs.remove(tab);
    this.batch.push(tab);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.settle(this.batch.splice(0)).catch(reportError), BATCH_MS);
  }

  async detach(tab: Tab): Promise<void> {
    const terminal = await this.host.find(tab.terminal);
    if (terminal) await this.markDetached(terminal, tab);
    this.tabs.discard(tab);
  }

  /** The Close Terminal command, which can ask beforehand and also ends a terminal that others are viewing. */
  async close(id: string): Promise<void> {
    const terminal = await this.host.request('terminal/get', { terminal: id });
    const tab = this.tabs.showing(id);
    if (terminal.busy || otherViewers(terminal, tab) > 0) {
      const detail = terminal.busy ? `${terminal.program} is still running.` : 'It is also shown elsewhere.';
      if (
        !(await vscode.window.showWarningMessage(`End "${terminal.name}"?`, { modal: true, detail }, 'End'))
      )
        return;
    }
    if (tab) this.tabs.discard(tab);
    await this.end(terminal);
  }

  /** Shows the terminal here, and lets it reopen by itself again. */
  async attach(terminal: TerminalInfo): Promise<void> {
    if (this.workspace.owns(terminal)) {
      await this.host.request('terminal/update', { terminal: terminal.id, detached: false });
    }
    (this.tabs.showing(terminal.id)?.view ?? (await this.opener.open(terminal, 'attached'))).show();
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private viewClosed(view: vscode.Terminal): void {
    const tab = this.tabs.of(view);
    const reason = view.exitStatus?.reason;
    // At shutdown the tab stays remembered.
    if (!tab || reason === vscode.TerminalExitReason.Shutdown) return;
    if (reason === vscode.TerminalExitReason.User) this.closedByUser(tab);
    else this.tabs.remove(tab);
  }

  /** VS Code reports no close for a terminal editor that has moved between groups. Its viewer's death does. */
  private async findSilentCloses(): Promise<void> {
    const before = this.tabs.all;
    await delay(SILENT_CLOSE_MS);
    const isDead = ({ pid }: Tab) => !unless(['ESRCH'], () => process.kill(pid, 0));
    const gone = before.filter(
      (tab) => this.tabs.of(tab.view) === tab && !tab.view.exitStatus && isDead(tab),
    );
    for (const tab of gone) this.closedByUser(tab);
  }

  private async settle(closed: Tab[]): Promise<void> {
    const busy: TerminalInfo[] = [];
    for (const tab of closed) {
      const terminal = await this.host.find(tab.terminal);
      if (terminal?.state !== 'running') continue;
      const isShared = otherViewers(terminal, tab) > 0;
      if (isShared || terminal.busy) await this.markDetached(terminal, tab);
      if (isShared) continue;
      if (terminal.busy) busy.push(terminal);
      else this.end(terminal).catch(reportError);
    }
    if (busy.length === 0) return;
    const choice = await askAbout(busy);
    if (choice === 'End') await Promise.all(busy.map((terminal) => this.end(terminal)));
    if (choice === 'Reopen') for (const terminal of busy) await this.attach(terminal);
  }

  private async markDetached(terminal: TerminalInfo, tab: Tab): Promise<void> {
    if (!this.workspace.owns(terminal) || terminal.tabs.some(({ pid }) => pid !== tab.pid)) return;
    await this.host.request('terminal/update', { terminal: terminal.id, detached: true });
  }

  private async end({ id }: TerminalInfo): Promise<void> {
    await this.host.request('terminal/close', { terminal: id });
  }
}

function otherViewers({ viewers, tabs }: TerminalInfo, tab: Tab | undefined): number {
  return viewers - tabs.filter(({ pid }) => pid === tab?.pid).length;
}

/** Undefined and Keep Running both keep them. */
async function askAbout(busy: TerminalInfo[]): Promise<string | undefined> {
  const labels = busy.map(({ name, named, program }) => (named ? `${name} (${program})` : program));
  const message =
    busy.length === 1 ? `${labels[0]} is still running.` : `${busy.length} terminals are still running.`;
  const list = busy.length === 1 ? '' : `${labels.slice(0, MAX_LISTED).join('\n')}\n\n`;
  const detail = `${list}"Holdfast: Attach to Terminal…" brings back a terminal that you keep running.`;
  const choices = [{ title: 'End' }, { title: 'Reopen' }, { title: 'Keep Running', isCloseAffordance: true }];
  return (await vscode.window.showWarningMessage(message, { modal: true, detail }, ...choices))?.title;
}
