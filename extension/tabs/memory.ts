import * as vscode from 'vscode';
import type { Tab, Tabs } from './tabs';

const KEY = 'tabs';
const FORMAT = 1;

type RememberedTab = Pick<Tab, 'terminal' | 'nonce'>;

/** Keeps the window's tabs in the workspace's storage. Losing it costs their order, never a terminal. */
export class TabMemory implements vscode.Disposable {
  /** The tabs that the window had before this start. */
  readonly earlier: RememberedTab[];
  private awaited: RememberedTab[];
  private readonly subscription: vscode.Disposable;

  constructor(
    private readonly storage: vscode.Memento,
    private readonly tabs: Tabs,
  ) {
    const stored = storage.get<{ format: number; tabs: RememberedTab[] }>(KEY);
    this.earlier = stored?.format === FORMAT ? stored.tabs : [];
    this.awaited = this.earlier;
    const settle = (tab: Tab) => this.keepAwaiting((terminal) => terminal !== tab.terminal);
    this.subscription = vscode.Disposable.from(tabs.onDidAdd(settle), tabs.onDidRemove(settle));
  }

  /** Earlier tabs stay stored until they are back or given up, since the window may reload again meanwhile. */
  keepAwaiting(isAwaited: (terminal: string) => boolean): void {
    this.awaited = this.awaited.filter(({ terminal }) => isAwaited(terminal));
    const tabs = [...this.tabs.all, ...this.awaited].map(({ terminal, nonce }) => ({ terminal, nonce }));
    void this.storage.update(KEY, { format: FORMAT, tabs });
  }

  /** The terminal's place among the earlier tabs, or -1. */
  placeOf(terminal: string): number {
    return this.earlier.findIndex((tab) => tab.terminal === terminal);
  }

  dispose(): void {
    this.subscription.dispose();
  }
}
