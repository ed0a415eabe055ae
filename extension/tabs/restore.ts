import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { TerminalInfo } from '../../ptyhost/protocol/terminal';
import type { Host } from '../host';
import { log, reportError } from '../report';
import type { Workspace } from '../workspace';
import type { TabMemory } from './memory';
import type { Opener } from './opener';
import { findStrays } from './strays';
import type { Tabs } from './tabs';

/** No event says that VS Code has restored its terminals, so a pause in their arrival stands for one. */
const QUIET_MS = 1500;
/** VS Code's check for orphans can hold back a tab whose viewer survived for four seconds. */
const SURVIVOR_MS = 7000;
/** VS Code replays its own few lines just after it reports the pid, and a repaint must come after them. */
const REPLAY_MS = 300;
const POLL_MS = 100;

/** Gives each of the workspace's terminals one tab after a start: VS Code's own where it has one, else a new one. */
export class Restore implements vscode.Disposable {
  private underWay = true;
  private readonly replaced = new WeakSet<vscode.Terminal>();
  private lastArrival = Date.now();
  private turn: Promise<unknown> = Promise.resolve();
  private atStart: Promise<TerminalInfo[]> = Promise.resolve([]);
  private readonly subscription = vscode.window.onDidOpenTerminal((view) => this.arrived(view));

  constructor(
    private readonly host: Host,
    private readonly tabs: Tabs,
    private readonly workspace: Workspace,
    private readonly memory: TabMemory,
    private readonly opener: Opener,
  ) {}

  async run(): Promise<void> {
    const started = Date.now();
    const listing = this.host.running();
    this.atStart = listing.catch(() => []);
    for (const view of vscode.window.terminals) this.arrived(view);
    try {
      const running = await listing;
      const awaitsSurvivor = () => this.missingAmong(running).some(({ tabs }) => tabs.length > 0);
      const isSettled = () => Date.now() - this.lastArrival > QUIET_MS && !awaitsSurvivor();
      while (!isSettled() && Date.now() - started < SURVIVOR_MS) await delay(POLL_MS);
      await this.inTurn(() => this.reopenMissing());
    } finally {
      this.underWay = false;
    }
  }

  /** Runs decisions about tabs one at a time, so that no two of them hand out the same terminal. */
  inTurn<T>(decide: () => Promise<T>): Promise<T> {
    const result = this.turn.then(decide);
    this.turn = result.catch(() => undefined);
    return result;
  }

  terminalWithNonce(nonce: string | undefined): string | undefined {
    return nonce && this.memory.earlier.find((tab) => tab.nonce === nonce)?.terminal;
  }

  /** A terminal for a tab that VS Code started in place of one that it lost. */
  async nextMissing(): Promise<TerminalInfo | undefined> {
    if (!this.underWay) return undefined;
    const missing = this.missingAmong(await this.host.running());
    // A reload can lose the panel and leave its viewers alive. Should such a tab come back after all, it wins.
    return missing.find(({ id, tabs }) => tabs.length === 0 || this.memory.placeOf(id) >= 0);
  }

  /** Whether the tab was too slow to adopt a terminal, which has meanwhile got a tab of its own. */
  isReplaced(view: vscode.Terminal): boolean {
    return this.replaced.has(view);
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private arrived(view: vscode.Terminal): void {
    this.lastArrival = Date.now();
    this.recognise(view).catch(reportError);
  }

  /** After a reload, nothing but its pid tells which terminal a tab shows. */
  private async recognise(view: vscode.Terminal): Promise<void> {
    const [pid, running] = await Promise.all([view.processId, this.atStart]);
    for (const { id: terminal, tabs } of running) {
      const survivor = tabs.find((tab) => tab.pid === pid);
      if (!survivor || this.tabs.of(view)) continue;
      this.tabs.add({ view, terminal, pid: survivor.pid, nonce: survivor.nonce, origin: 'returned' });
      await delay(REPLAY_MS);
      if (this.tabs.of(view)) await this.host.request('terminal/repaint', { terminal, pid: survivor.pid });
    }
  }

  private missingAmong(running: TerminalInfo[]): TerminalInfo[] {
    const place = ({ id }: TerminalInfo) => this.memory.placeOf(id);
    const belongs = (terminal: TerminalInfo) => {
      // The empty windows of a browser share their storage, so a tab elsewhere means that it is another's.
      if (this.workspace.isAnonymous && terminal.tabs.length > 0) return false;
      return this.workspace.owns(terminal) ? !terminal.detached : place(terminal) >= 0;
    };
    const rank = (terminal: TerminalInfo) => (place(terminal) < 0 ? terminal.createdAt : place(terminal));
    return running
      .filter((terminal) => belongs(terminal) && !this.tabs.showing(terminal.id))
      .sort((a, b) => rank(a) - rank(b));
  }

  private async reopenMissing(): Promise<void> {
    this.underWay = false;
    const missing = this.missingAmong(await this.host.running());
    const lostTabs = missing.some(({ id }) => this.memory.placeOf(id) >= 0);
    const editorLostAll = lostTabs && !this.tabs.all.some(({ origin }) => origin === 'returned');
    const strays = editorLostAll ? await findStrays(this.tabs) : [];
    log.info(`Reopening ${missing.length} terminals in place of ${strays.length} stray shells.`);
    const views: vscode.Terminal[] = [];
    const open = await this.opener.ready();
    for (const terminal of missing) views.push(open({ terminal: terminal.id, origin: 'reopened' }, terminal));
    if (editorLostAll) for (const view of vscode.window.terminals) this.replaced.add(view);
    // The panel closes with its last terminal, so the strays go only once another has started.
    void views[0]?.processId.then(() => {
      for (const stray of strays) stray.dispose();
    });
    this.memory.keepAwaiting((terminal) => missing.some(({ id }) => id === terminal));
  }
}
