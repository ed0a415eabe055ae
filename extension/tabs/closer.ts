import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Result } from '../../ptyhost/protocol/messages';
import type { TerminalInfo } from '../../ptyhost/protocol/terminal';
import type { Host } from '../host';
import type { Machines, TerminalRef } from '../machines';
import { reportError } from '../report';
import type { Workspace } from '../workspace';
import type { Guide } from './guide';
import { isAlive } from './reports';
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
    private readonly machines: Machines,
    private readonly guide: Guide,
  ) {}

  closedByUser(tab: Tab): void {
    this.tabs.remove(tab);
    this.batch.push(tab);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.settle(this.batch.splice(0)).catch(reportError), BATCH_MS);
  }

  async detach(tab: Tab): Promise<void> {
    const terminal = tab.ssh ? undefined : await this.host.find(tab.terminal);
    if (terminal?.collection === 'active') await this.markDetached(terminal, tab);
    this.tabs.discard(tab);
  }

  /** The Close Terminal command, which can ask beforehand and also ends a terminal that others are viewing. */
  async close(refs: TerminalRef[]): Promise<void> {
    const terminals = await Promise.all(
      refs.map((ref) => this.machines.of(ref).request('terminal/get', { terminal: ref.id })),
    );
    const doubtful = terminals.filter(
      (each) => each.busy || otherViewers(each, this.tabs.showing(each.id)) > 0,
    );
    if (doubtful.length > 0 && !(await confirmEnd(doubtful))) return;
    for (const tab of refs.flatMap(({ id }) => this.tabs.showing(id) ?? [])) this.tabs.discard(tab);
    const active = refs.filter((_, index) => terminals[index]?.collection === 'active');
    await Promise.all(
      active.map((ref) => this.machines.of(ref).request('terminal/close', { terminal: ref.id })),
    );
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
    const gone = before.filter(
      (tab) => this.tabs.of(tab.view) === tab && !tab.view.exitStatus && !isAlive(tab.pid),
    );
    for (const tab of gone) this.closedByUser(tab);
  }

  private async settle(closed: Tab[]): Promise<void> {
    const busy: TerminalInfo[] = [];
    for (const tab of closed.filter(({ ssh, readOnly }) => !ssh && !readOnly)) {
      const terminal = await this.host.find(tab.terminal);
      // A terminal that was lost would come back by itself.
      if (terminal?.collection !== 'active' || (terminal.ending && terminal.ending.reason !== 'lost'))
        continue;
      const isShared = otherViewers(terminal, tab) > 0;
      if (isShared || terminal.busy) await this.markDetached(terminal, tab);
      if (isShared) continue;
      if (terminal.busy) busy.push(terminal);
      else this.end(terminal).catch(reportError);
    }
    if (busy.length === 0) return;
    const choice = await askAbout(busy);
    if (choice === 'End') await Promise.all(busy.map((terminal) => this.end(terminal)));
    if (choice === 'Reopen') for (const terminal of busy) await this.guide.goTo({ id: terminal.id });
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

async function confirmEnd(doubtful: Result<'terminal/get'>[]): Promise<boolean> {
  const isSingle = doubtful.length === 1;
  const causes = doubtful.slice(0, MAX_LISTED).map(({ name, busy, program }) => {
    const cause = busy ? `${program} is still running.` : 'It is also shown elsewhere.';
    return isSingle ? cause : `${name}: ${cause}`;
  });
  const question = isSingle ? `End "${doubtful[0]?.name}"?` : `End ${doubtful.length} terminals?`;
  return Boolean(
    await vscode.window.showWarningMessage(question, { modal: true, detail: causes.join('\n') }, 'End'),
  );
}
