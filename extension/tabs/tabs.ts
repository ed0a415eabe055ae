import * as vscode from 'vscode';
import type { Showing } from '../../ptyhost/protocol/tab-order';

export type Origin =
  /** The tab started its terminal. */
  | 'created'
  /** The user asked to see the terminal. */
  | 'attached'
  /** VS Code brought the tab back: its viewer survived a reload, or it was revived. */
  | 'returned'
  /** Holdfast opened the tab in place of one that VS Code lost. */
  | 'reopened'
  /** Holdfast opened the tab where a restored save has it. */
  | 'rearranged';

export interface Tab extends Showing {
  view: vscode.Terminal;
  /** The viewer's. */
  pid: number;
  nonce: string | undefined;
  origin: Origin;
}

/** This window's Holdfast tabs. A terminal has at most one. */
export class Tabs implements vscode.Disposable {
  private readonly byView = new Map<vscode.Terminal, Tab>();
  private readonly added = new vscode.EventEmitter<Tab>();
  private readonly removed = new vscode.EventEmitter<Tab>();
  private readonly subscription = vscode.window.onDidChangeActiveTerminal(() => this.publishContext());
  readonly onDidAdd = this.added.event;
  readonly onDidRemove = this.removed.event;

  get all(): Tab[] {
    return vscode.window.terminals.flatMap((view) => this.byView.get(view) ?? []);
  }

  get active(): Tab | undefined {
    return vscode.window.activeTerminal && this.of(vscode.window.activeTerminal);
  }

  of(view: vscode.Terminal): Tab | undefined {
    return this.byView.get(view);
  }

  showing(terminal: string): Tab | undefined {
    return this.all.find((tab) => tab.terminal === terminal);
  }

  /** A tab that already shows the terminal gives way, so whichever comes late, there are no doubles. */
  add(tab: Tab): void {
    const rival = this.showing(tab.terminal);
    this.byView.set(tab.view, tab);
    if (rival && rival.view !== tab.view) this.discard(rival);
    this.publishContext();
    this.added.fire(tab);
  }

  remove(tab: Tab): void {
    this.byView.delete(tab.view);
    this.publishContext();
    this.removed.fire(tab);
  }

  /** Closes the tab and leaves its terminal alone. */
  discard(tab: Tab): void {
    this.remove(tab);
    tab.view.dispose();
  }

  dispose(): void {
    vscode.Disposable.from(this.subscription, this.added, this.removed).dispose();
  }

  private publishContext(): void {
    void vscode.commands.executeCommand('setContext', 'holdfast.tabActive', this.active !== undefined);
  }
}
