import { randomUUID } from 'node:crypto';
import { readdirSync, rmSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import { TabFile, tabsFolder } from '../../ptyhost/client/tab-files';
import { HoldfastError, messageOf } from '../../ptyhost/protocol/errors';
import { type AgentWish, NUDGE_SIGNAL, type TabReport } from '../../ptyhost/protocol/tab-order';
import { unless } from '../../ptyhost/system/files';
import type { StateFolder } from '../../ptyhost/system/paths';
import { processes } from '../../ptyhost/system/processes';
import { log } from '../report';
import type { Tab, Tabs } from './tabs';

const ERRAND_POLL_MS = 30;

export const isAlive = (pid: number) => unless(['ESRCH', 'EPERM'], () => process.kill(pid, 0)) === true;

/** The window's end of the files that it shares with its tabs' viewers. */
export class Reports implements vscode.Disposable {
  private readonly reported = new vscode.EventEmitter<{ tab: Tab; report: TabReport }>();
  private readonly subscriptions: vscode.Disposable[] = [this.reported];

  readonly onDidReport = this.reported.event;

  constructor(
    private readonly folder: StateFolder,
    private readonly tabs: Tabs,
  ) {
    const directory = tabsFolder(folder);
    for (const name of readdirSync(directory))
      if (!isAlive(Number.parseInt(name, 10) || process.pid)) rmSync(join(directory, name), { force: true });
    const warn = (error: unknown) => log.warn(`Cannot watch the tabs' sizes: ${messageOf(error)}`);
    try {
      const watcher = watch(directory, (_, name) => this.announce(name)).on('error', warn);
      this.subscriptions.push({ dispose: () => watcher.close() });
    } catch (error) {
      warn(error);
    }
  }

  /** Undefined until the tab's viewer has started. */
  of({ pid, terminal }: Tab): TabReport | undefined {
    const report = this.read(pid);
    return report?.terminal === terminal ? report : undefined;
  }

  /** Whether one of these terminals has a live viewer in a tab of any window. */
  async hasViewer(terminals: string[]): Promise<boolean> {
    for (const pid of readdirSync(tabsFolder(this.folder)).map((name) => Number.parseInt(name, 10)))
      if (terminals.includes(this.read(pid)?.terminal ?? '') && (await this.ofProcess(pid))) return true;
    return false;
  }

  /** Undefined unless that process is a viewer. */
  async ofProcess(pid: number): Promise<TabReport | undefined> {
    const report = this.read(pid);
    return report?.started && report.started === (await processes.startOf(pid)) ? report : undefined;
  }

  /** Has the tab's viewer make the request, and fails as the request does. */
  async sendErrand(tab: Tab, wish: AgentWish): Promise<void> {
    const id = randomUUID();
    const file = new TabFile(this.folder, tab.pid, 'errand');
    file.write({ id, wish });
    process.kill(tab.pid, NUDGE_SIGNAL);
    for (let wasAlive = true; wasAlive; await delay(ERRAND_POLL_MS)) {
      wasAlive = isAlive(tab.pid);
      const done = this.of(tab)?.errand;
      if (done?.id !== id) continue;
      if (done.error) throw new HoldfastError(done.error.kind, done.error.message);
      return;
    }
    file.remove();
    throw new HoldfastError('Disconnected', 'The tab closed before the agent had started.');
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private read(pid: number): TabReport | undefined {
    return new TabFile(this.folder, pid, 'report').read();
  }

  private announce(name: string | null): void {
    const tab = this.tabs.all.find(({ pid }) => name === `${pid}.report`);
    const report = tab && this.of(tab);
    if (report) this.reported.fire({ tab, report });
  }
}
