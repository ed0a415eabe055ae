import * as vscode from 'vscode';
import { activeRefs, onDidGoTo, refOfTab } from '../../actions/targets';
import type { TerminalRef } from '../../machines';
import type { Services } from '../../services';

/** While a layout comes back, each tab is the active one for a moment, and nobody has seen it. */
const RESTORE_MS = 5000;

const isTerminal = (tab: vscode.Tab | undefined) => tab?.input instanceof vscode.TabInputTerminal;

/**
 * Which terminals the user has in view. No API says whether the panel is open, and a notification too many is
 * better than one too few. So the active terminal counts only from when the user turns to it until they turn
 * to an editor.
 */
export class Gaze implements vscode.Disposable {
  private isOnActive = false;
  /** The active terminal, if nothing was under way in it at the last look. */
  private idle: string | undefined;
  private restoredAt = -Infinity;
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly subscription: vscode.Disposable;
  readonly onDidChange = this.changed.event;

  constructor(private readonly services: Services) {
    const { window } = vscode;
    const { tabs, machines } = services;
    const turnAway = () => this.turn(false);
    this.subscription = vscode.Disposable.from(
      this.changed,
      window.onDidChangeActiveTerminal(() =>
        this.turn(tabs.active !== undefined && performance.now() - this.restoredAt > RESTORE_MS),
      ),
      tabs.onDidAdd(({ origin }) => {
        const isAskedFor = origin === 'created' || origin === 'attached';
        this.restoredAt = isAskedFor ? -Infinity : performance.now();
        this.turn(isAskedFor);
      }),
      onDidGoTo(({ id }) => id === tabs.active?.terminal && this.turn(true)),
      tabs.onDidRemove(() => this.changed.fire()),
      window.onDidChangeTextEditorSelection(({ kind }) => kind !== undefined && turnAway()),
      // Closing the panel shows more lines.
      window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => textEditor.viewColumn && turnAway()),
      window.tabGroups.onDidChangeTabs(({ opened, changed }) => {
        const front = window.tabGroups.activeTabGroup.activeTab;
        if (front && [...opened, ...changed].includes(front) && !front.isDirty && !isTerminal(front))
          turnAway();
        else this.changed.fire();
      }),
      machines.onDidChange(() => this.noticeEntry()),
    );
  }

  get showing(): TerminalRef[] {
    const { tabs } = this.services;
    // An editor tab tells only its label.
    const inEditors = vscode.window.tabGroups.all.flatMap(({ activeTab }) => {
      const [view, namesake] = vscode.window.terminals.filter(({ name }) => name === activeTab?.label);
      const tab = isTerminal(activeTab) && view && !namesake ? tabs.of(view) : undefined;
      return tab ? refOfTab(tab) : [];
    });
    return [...inEditors, ...(this.isOnActive ? activeRefs(this.services) : [])];
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private turn(isOnActive: boolean): void {
    this.isOnActive = isOnActive;
    this.changed.fire();
  }

  /** A command or a turn that begins in the active terminal was entered there, or in the overview. */
  private noticeEntry(): void {
    const [ref] = activeRefs(this.services);
    const { id, agent, command } = (ref && this.services.machines.terminal(ref)) ?? {};
    const isBusy = agent ? agent.state === 'working' : Boolean(command);
    const mayBeOverview = vscode.window.tabGroups.all.some(
      ({ activeTab }) => activeTab?.input instanceof vscode.TabInputWebview,
    );
    if (isBusy && id === this.idle && !mayBeOverview) this.turn(true);
    this.idle = isBusy ? undefined : id;
  }
}
