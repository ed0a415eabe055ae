import * as vscode from 'vscode';
import { messageOf } from '../../ptyhost/protocol/errors';
import type { Size } from '../../ptyhost/protocol/terminal';
import { log } from '../report';
import type { Reports } from '../tabs/reports';
import type { Tab, Tabs } from '../tabs/tabs';
import { runsLauncher } from '../tabs/views';
import { type Arrangement, joined, only, renamed, terminalsIn } from './arrangement';
import { readGrid } from './editor-area';
import { areaOf, isPlaceholder } from './geometry';
import { type Survey, survey } from './survey';
import { Widths } from './widths';

/** One action brings a burst of events and resizes. */
const BURST_MS = 150;
/** On a busy machine a viewer reports late, so a survey can be redone for this long. */
const REVISABLE_MS = 1500;
/** A new tab has shrunk its neighbours before its viewer tells its own size. One that has not by then is ordinary. */
const ARRIVAL_MS = 15_000;

/** Follows where the user puts the window's tabs. */
export class Tracker implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly widths: Widths;
  private settled: Survey;
  private draft: { survey: Survey; at: number; touches: number } | undefined;
  private touched: vscode.Terminal[] = [];
  private readonly parents = new WeakMap<vscode.Terminal, vscode.Terminal | undefined>();
  private readonly terminals = new WeakMap<vscode.Terminal, string>();
  /** Terminals whose tab has gone without the user's doing, or is on its way. */
  private readonly absent: Set<string>;
  private readonly openedAt = new WeakMap<vscode.Terminal, number>();
  private peakArea = 0;
  /** Nothing is surveyed until the restore has finished. */
  private pauses = 1;
  private timer: NodeJS.Timeout | undefined;
  private readonly subscription: vscode.Disposable;

  constructor(
    private readonly tabs: Tabs,
    private readonly reports: Reports,
    earlier: Arrangement,
  ) {
    this.widths = new Widths(tabs);
    this.settled = { arrangement: earlier, sizes: new Map(), columns: [] };
    this.absent = new Set(terminalsIn(earlier));
    this.subscription = vscode.Disposable.from(
      this.changed,
      tabs.onDidAdd((tab) => this.added(tab)),
      tabs.onDidRemove((tab) => this.removed(tab)),
      reports.onDidReport(({ report }) => this.resized(report)),
      vscode.window.onDidOpenTerminal((view) => this.opened(view)),
      vscode.window.onDidChangeActiveTerminal((view) => view && this.touch(view)),
      vscode.window.tabGroups.onDidChangeTabs(() => this.schedule()),
      vscode.window.tabGroups.onDidChangeTabGroups(() => this.schedule()),
    );
  }

  get arrangement(): Arrangement {
    return (this.draft?.survey ?? this.settled).arrangement;
  }

  start(): void {
    this.resume();
  }

  /** `open` puts tabs where `added` has them. What it does to the window is not the user's doing. */
  async rebuilding(added: Arrangement, open: () => Promise<void>): Promise<void> {
    this.revise((arrangement) => joined(arrangement, added));
    for (const terminal of terminalsIn(added)) this.absent.add(terminal);
    this.widths.owe(added);
    await this.paused(open);
    this.touched = [];
    this.settled = { ...this.settled, sizes: new Map(), columns: [] };
  }

  /** Gives up the places of terminals that have no tab and will get none. */
  forgetAbsent(mayReturn: (terminal: string) => boolean): void {
    const gone = [...this.absent].filter((terminal) => !mayReturn(terminal));
    for (const terminal of gone) this.absent.delete(terminal);
    if (gone.length > 0) this.schedule();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscription.dispose();
  }

  private opened(view: vscode.Terminal): void {
    this.parents.set(view, vscode.window.activeTerminal);
    if (runsLauncher(view)) this.openedAt.set(view, Date.now());
    this.touch(view);
  }

  private added({ view, terminal, origin }: Tab): void {
    const relaunched = this.terminals.get(view);
    this.terminals.set(view, terminal);
    if (relaunched) this.revise((old) => renamed(old, (each) => (each === relaunched ? terminal : each)));
    else if (origin === 'attached') this.revise((old) => only(old, (each) => each !== terminal));
    this.schedule();
  }

  private removed({ view, terminal }: Tab): void {
    // At a shutdown, processes exit before the editor does.
    if (view.exitStatus?.reason === vscode.TerminalExitReason.Process) this.absent.add(terminal);
    else if (!this.tabs.showing(terminal)) this.absent.delete(terminal);
    this.settle();
    this.schedule();
  }

  private resized(size: Size): void {
    if (!isPlaceholder(size)) this.peakArea = Math.max(this.peakArea, areaOf(size));
    this.schedule();
  }

  private touch(view: vscode.Terminal): void {
    this.settle();
    this.touched.unshift(view);
    this.schedule();
  }

  /** The next survey starts from the last one. */
  private settle(): void {
    if (!this.draft) return;
    this.settled = this.draft.survey;
    this.touched.splice(this.touched.length - this.draft.touches);
    this.draft = undefined;
    this.peakArea = 0;
  }

  private revise(change: (arrangement: Arrangement) => Arrangement): void {
    this.settle();
    this.settled = { ...this.settled, arrangement: change(this.settled.arrangement) };
  }

  private async paused(work: () => Promise<void>): Promise<void> {
    this.pauses++;
    await work().finally(() => this.resume());
  }

  private resume(): void {
    this.pauses--;
    this.schedule();
  }

  private schedule(): void {
    if (this.draft && Date.now() - this.draft.at > REVISABLE_MS) this.settle();
    clearTimeout(this.timer);
    const look = () =>
      this.look().catch((error) => log.warn(`Cannot follow the layout: ${messageOf(error)}`));
    if (this.pauses === 0) this.timer = setTimeout(look, BURST_MS);
  }

  private async look(): Promise<void> {
    const { tabs, touched, peakArea, widths } = this;
    const grid = tabs.all.length > 0 ? await readGrid() : undefined;
    if (this.pauses > 0) return;
    const sizes = new Map<string, Size>();
    for (const tab of tabs.all) {
      const report = this.reports.of(tab);
      if (report) sizes.set(tab.terminal, report);
    }
    const views = vscode.window.terminals.filter(({ exitStatus }) => !exitStatus);
    const isArriving = (view: vscode.Terminal) => Date.now() - (this.openedAt.get(view) ?? 0) < ARRIVAL_MS;
    for (const tab of tabs.all) if (sizes.has(tab.terminal)) this.openedAt.delete(tab.view);
    if (views.some(isArriving)) return this.schedule();

    const isKept = (terminal: string) => this.absent.has(terminal) || tabs.showing(terminal) !== undefined;
    const next = survey(this.settled, {
      tabs,
      sizes,
      touched,
      peakArea,
      isKept,
      views: views.filter((view) => !tabs.of(view) || sizes.has(tabs.of(view)?.terminal ?? '')),
      parentOf: (view) => this.parents.get(view),
      isOwed: (panes) => widths.isOwed(panes),
    });
    next.arrangement = { ...only(next.arrangement, isKept), grid };
    for (const terminal of sizes.keys()) this.absent.delete(terminal);
    this.draft = { survey: next, at: Date.now(), touches: touched.length };
    // With nothing to compare, there is nothing to revise.
    if (this.settled.sizes.size === 0 && touched.length === 0) this.settle();
    this.changed.fire();
    await this.restoreWidths(next);
  }

  private async restoreWidths({ arrangement, sizes }: Survey): Promise<void> {
    const { panel, shown, active, fronts, isStacked = false } = arrangement;
    const panes = panel.find((each) => each.some(({ terminal }) => terminal === shown));
    const actives = [shown, fronts.find((terminal) => terminal === active)];
    const views = actives.flatMap((terminal) => this.tabs.showing(terminal ?? '')?.view ?? []);
    if (panes) await this.widths.restore(panes, sizes, isStacked, views);
  }
}
