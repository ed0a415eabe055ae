import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import { isError } from '../../ptyhost/protocol/errors';
import type { Host } from '../host';
import type { Machines } from '../machines';
import { reportError } from '../report';
import type { Reports } from '../tabs/reports';
import type { Tabs } from '../tabs/tabs';
import { isEditorsOwn, runsLauncher } from '../tabs/views';
import { isStrayShell } from './strays';

/** VS Code replays its own few lines just after it reports the pid, and a repaint must come after them. */
const REPLAY_MS = 300;
/** The tabs that VS Code brings back together arrive within this time of each other. */
const BURST_MS = 150;
/** How long a tab that has opened may take to start its process. */
const START_MS = 3000;

/** The tabs that VS Code opens by itself as a window starts. */
export class Arrivals implements vscode.Disposable {
  private lastAt = Date.now();
  private isClosed = false;
  private reviving = 0;
  /** Launchers that match no terminal, with what tells them whether to leave. */
  private readonly held = new Map<vscode.Terminal, (leaves: boolean) => void>();
  private readonly dismissed = new WeakSet<vscode.Terminal>();
  private readonly subscription = vscode.window.onDidOpenTerminal((view) => this.arrived(view));

  constructor(
    private readonly host: Host,
    private readonly machines: Machines,
    private readonly tabs: Tabs,
    private readonly reports: Reports,
  ) {
    for (const view of vscode.window.terminals) this.arrived(view);
  }

  get quietFor(): number {
    const awaitsLauncher = this.unknownViews().some((view) => runsLauncher(view) && !this.held.has(view));
    return this.reviving > 0 || awaitsLauncher ? 0 : Date.now() - this.lastAt;
  }

  /** A tab that VS Code has revived is still arriving until it has been admitted. */
  async whileReviving<T>(decision: Promise<T>): Promise<T> {
    this.reviving++;
    return decision.finally(() => setImmediate(() => this.reviving--));
  }

  /** For a launcher that matches no terminal. Waits until it is known whether it stands for a tab that was lost. */
  isStray(view: vscode.Terminal): Promise<boolean> {
    if (this.isClosed) return Promise.resolve(this.dismissed.has(view));
    return new Promise((resolve) => this.held.set(view, resolve));
  }

  /** Whether VS Code has opened at least so many tabs, and nothing but strays. */
  async areAllStrays(least: number): Promise<boolean> {
    const views = this.unknownViews();
    if (views.length < least || this.quietFor < BURST_MS) return false;
    return (await Promise.all(views.map((view) => this.held.has(view) || isStrayShell(view, 0)))).every(
      Boolean,
    );
  }

  async strays({ ordinaryToo }: { ordinaryToo: boolean }): Promise<vscode.Terminal[]> {
    const views = this.unknownViews();
    const shells = await Promise.all(
      views.map((view) => ordinaryToo && !this.held.has(view) && isStrayShell(view, START_MS)),
    );
    return views.filter((view, at) => this.held.has(view) || shells[at]);
  }

  /** Ends the wait. The launchers among `strays` get no answer, since their tabs are about to be closed. */
  close({ strays, dismissesLate }: { strays: vscode.Terminal[]; dismissesLate: boolean }): void {
    this.isClosed = true;
    if (dismissesLate) for (const view of this.unknownViews()) this.dismissed.add(view);
    for (const [view, answer] of this.held) if (!strays.includes(view)) answer(this.dismissed.has(view));
    this.held.clear();
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private unknownViews(): vscode.Terminal[] {
    return vscode.window.terminals.filter((view) => isEditorsOwn(view) && !this.tabs.of(view));
  }

  private arrived(view: vscode.Terminal): void {
    this.lastAt = Date.now();
    // A terminal that sleeps has nothing to repaint.
    this.recognise(view).catch(
      (error) => isError(error, 'NotRunning', 'UnknownTerminal') || reportError(error),
    );
  }

  /** After a reload, nothing but its pid tells which terminal a tab shows. */
  private async recognise(view: vscode.Terminal): Promise<void> {
    const pid = await view.processId;
    const report = pid === undefined ? undefined : await this.reports.ofProcess(pid);
    if (!pid || !report || this.tabs.of(view)) return;
    const { terminal, ssh, readOnly, nonce } = report;
    this.tabs.add({ view, terminal, ssh, readOnly, pid, nonce, origin: 'returned' });
    await delay(REPLAY_MS);
    if (this.tabs.of(view) && !this.host.isStopped)
      await this.machines.of({ ssh }).request('terminal/repaint', { terminal, pid });
  }
}
