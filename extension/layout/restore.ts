import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { TerminalInfo } from '../../ptyhost/protocol/terminal';
import { type Host, isOpen, mayReturn } from '../host';
import type { Machines } from '../machines';
import { log, reportError } from '../report';
import type { Opener } from '../tabs/opener';
import type { Reports } from '../tabs/reports';
import type { Origin, Tabs } from '../tabs/tabs';
import type { Workspace } from '../workspace';
import { type Arrangement, joined, only, terminalsIn, unsplit } from './arrangement';
import type { Arrivals } from './arrivals';
import { terminalTabs } from './editor-area';
import { rebuild, type Site } from './rebuild';
import type { LayoutStore } from './store';
import type { Tracker } from './tracker';

/** No event says that VS Code has restored its terminals, so a pause in their arrival stands for one. */
const QUIET_MS = 1500;
/** VS Code's check for orphans can hold back a tab whose viewer survived for four seconds. */
const SURVIVOR_MS = 7000;
const POLL_MS = 25;

export interface Parts {
  host: Host;
  machines: Machines;
  tabs: Tabs;
  workspace: Workspace;
  opener: Opener;
  reports: Reports;
  store: LayoutStore;
  tracker: Tracker;
  arrivals: Arrivals;
}

type Records = Map<string, TerminalInfo>;

/** Gives each of the workspace's terminals one tab after a start: VS Code's own where it has one, else a new one. */
export class Restore implements vscode.Disposable {
  private readonly subscription: vscode.Disposable;
  private work: Promise<void>;

  constructor(private readonly parts: Parts) {
    const { machines, tabs, tracker, store, workspace } = parts;
    this.work = this.atStart().catch(reportError);
    this.subscription = vscode.Disposable.from(
      tracker.onDidChange(() => store.save(tracker.arrangement)),
      machines.onDidChange(() => this.forgetEnded()),
      tabs.onDidRemove(() => this.forgetEnded()),
      machines.onDidConnect(({ machine, session }) => {
        if (machine !== machines.local) return;
        session.on('layout/restored', (event) => event.workspace === workspace.key && this.applyRestored());
        this.applyRestored();
      }),
    );
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private async atStart(): Promise<void> {
    const { tabs, store, tracker, arrivals } = this.parts;
    try {
      let records = await this.records();
      const started = Date.now();
      while (!(await this.hasEditorFinished(records)) && Date.now() - started < SURVIVOR_MS)
        await delay(POLL_MS);
      if (this.missingAmong(records).length > 0) records = await this.records();

      const restored = await this.takeRestored(records);
      const editorLostAll = this.hasEditorLostAll(records);
      const candidates =
        this.missingAmong(records).length > 0 ? await arrivals.strays({ ordinaryToo: editorLostAll }) : [];

      const missing = this.missingAmong(records);
      const strays = candidates.filter((view) => missing.length > 0 && !tabs.of(view));
      const wanted = joined(
        this.earlierPlacesOf(missing),
        unsplit(missing.filter((id) => !store.remembered(id))),
      );
      // VS Code starts a terminal in the panel only if that is visible.
      const editorStrays = this.countEditorStrays();
      const showsPanel = strays.length > editorStrays || Boolean(restored?.panel.length);
      const placeholders = editorStrays === terminalTabs().flat().length ? strays.slice(0, editorStrays) : [];
      // On a busy machine, the terminal that VS Code starts in an empty panel can open as late as the rebuilt ones.
      const awaitsStray = editorLostAll && wanted.panel.length > 0 && strays.length <= editorStrays;
      if (!awaitsStray) arrivals.close({ dismissesLate: editorLostAll, strays });
      const all = restored ? joined(wanted, restored) : wanted;
      await this.reopen(all, records, restored ? 'rearranged' : 'reopened', {
        strays,
        lateStrays: awaitsStray ? () => this.closeAfter(strays) : undefined,
        placeholders,
        isStarting: true,
        showsPanel,
      });
      log.info(`Reopening ${missing.length} terminals in place of ${strays.length} stray shells.`);
      tracker.forgetAbsent((id) => terminalsIn(all).includes(id) || !!records.get(id)?.ending?.provisional);
    } finally {
      arrivals.close({ dismissesLate: false, strays: [] });
      tracker.start();
    }
  }

  /** Ends the wait for VS Code's own tabs, and returns the strays that have opened since the `early` ones. */
  private async closeAfter(early: vscode.Terminal[]): Promise<vscode.Terminal[]> {
    const { arrivals } = this.parts;
    const late = (await arrivals.strays({ ordinaryToo: true })).filter((view) => !early.includes(view));
    arrivals.close({ dismissesLate: true, strays: [...early, ...late] });
    return late;
  }

  private async records(): Promise<Records> {
    const { host, workspace, store } = this.parts;
    const terminals = await host.list(
      (hint) => !!store.remembered(hint.id) || (workspace.owns(hint) && !hint.detached),
    );
    return new Map(terminals.map((terminal) => [terminal.id, terminal]));
  }

  private async hasEditorFinished(records: Records): Promise<boolean> {
    const { arrivals, reports } = this.parts;
    const missing = this.missingAmong(records);
    if (missing.length === 0) return true;
    // VS Code may yet bring back a tab whose viewer is alive.
    if (missing.some((id) => records.get(id)?.tabs.length) || (await reports.hasViewer(missing)))
      return false;

    const inPanel = this.earlierPlacesOf(missing).panel.length > 0;
    if (arrivals.quietFor > QUIET_MS) return true;
    // A new terminal in the panel means that VS Code had none to bring back.
    return !this.hasReturned('panel') && arrivals.areAllStrays(inPanel ? this.countEditorStrays() + 1 : 1);
  }

  private earlierPlacesOf(terminals: string[]): Arrangement {
    return only(this.parts.store.earlier.arrangement, (terminal) => terminals.includes(terminal));
  }

  private hasEditorLostAll(records: Records): boolean {
    const lost = this.earlierPlacesOf(this.missingAmong(records));
    return terminalsIn(lost).length > 0 && !this.hasReturned(lost.panel.length > 0 ? 'panel' : 'anywhere');
  }

  /** An editor tab keeps its nonce even through a crash, so its return says nothing of the panel. */
  private hasReturned(where: 'panel' | 'anywhere'): boolean {
    const { tabs, store } = this.parts;
    const ignored = where === 'panel' ? store.earlier.arrangement.editors.flat() : [];
    return tabs.all.some(({ origin, terminal }) => origin === 'returned' && !ignored.includes(terminal));
  }

  private countEditorStrays(): number {
    const { tabs, store } = this.parts;
    const returned = store.earlier.arrangement.editors.flat().filter((terminal) => tabs.showing(terminal));
    return Math.max(0, terminalTabs().flat().length - returned.length);
  }

  /** The oldest first. */
  private missingAmong(records: Records): string[] {
    const { host, tabs, workspace, store, opener } = this.parts;
    const belongs = (terminal: TerminalInfo) => {
      // The empty windows of a browser share their storage, so a tab elsewhere means that it is another's.
      if (workspace.isAnonymous && terminal.tabs.length > 0) return false;
      const remembered = store.remembered(terminal.id);
      return workspace.owns(terminal) && !remembered?.readOnly
        ? !terminal.detached
        : remembered !== undefined;
    };
    const local = [...records.values()].filter((terminal) => isOpen(terminal) && belongs(terminal));
    const remote = host.isStopped ? [] : store.earlier.tabs.filter(({ ssh }) => ssh);
    return [
      ...local.sort((a, b) => a.createdAt - b.createdAt).map(({ id }) => id),
      ...remote.map((tab) => tab.terminal),
    ].filter((id) => !tabs.showing(id) && !opener.viewFor(id));
  }

  private async reopen(
    arrangement: Arrangement,
    records: Records,
    origin: Origin,
    site: Site,
  ): Promise<void> {
    const { opener, store, tracker, machines, reports, tabs } = this.parts;
    if (terminalsIn(arrangement).length === 0) return;
    const open = await opener.ready();
    await tracker.rebuilding(arrangement, () =>
      rebuild(
        arrangement,
        (terminal, place) => {
          const { ssh, readOnly } = store.remembered(terminal) ?? {};
          const look = records.get(terminal) ?? machines.terminal({ id: terminal, ssh }) ?? {};
          return open({ terminal, ssh, readOnly, origin }, look, place);
        },
        site,
        (terminal) => {
          const tab = tabs.showing(terminal);
          return tab && reports.of(tab);
        },
      ),
    );
  }

  private applyRestored(): void {
    const { machines, tracker, store } = this.parts;
    const apply = async () => {
      const restored = await this.takeRestored(machines.local.mirror.terminals);
      if (restored)
        await this.reopen(restored, machines.local.mirror.terminals, 'rearranged', {
          strays: [],
          placeholders: [],
          showsPanel: true,
          isStarting: false,
        });
      else store.save(tracker.arrangement);
    };
    this.work = this.work.then(apply).catch((error) => log.warn(`Cannot restore the layout: ${error}`));
  }

  private async takeRestored(records: Records): Promise<Arrangement | undefined> {
    const { host, store, workspace } = this.parts;
    const restored = await store.takeRestored();
    const open = [...records.values()].filter(isOpen);
    const arrangement = restored && only(restored, (id) => open.some((terminal) => terminal.id === id));
    const ids = arrangement ? terminalsIn(arrangement) : [];
    for (const terminal of open.filter(
      (each) => ids.includes(each.id) && each.detached && workspace.owns(each),
    ))
      await host.request('terminal/update', { terminal: terminal.id, detached: false });
    return arrangement && this.withoutPlaced(arrangement);
  }

  /** A new tab would lose its place among the files, so an editor tab that is in its column stays. */
  private withoutPlaced(wanted: Arrangement): Arrangement {
    const { tabs, tracker } = this.parts;
    const { editors } = tracker.arrangement;
    const placed = wanted.editors.flatMap((column, at) => column.filter((id) => editors[at]?.includes(id)));
    return only(wanted, (id) => !placed.includes(id) || !tabs.showing(id));
  }

  private forgetEnded(): void {
    const { machines, tracker, store } = this.parts;
    tracker.forgetAbsent((id) => {
      const ssh = store.remembered(id)?.ssh;
      const terminal = machines.terminal({ id, ssh });
      if (terminal) return mayReturn(terminal);
      return !machines.all.find((machine) => machine.ssh === ssh)?.mirror.session;
    });
  }
}
