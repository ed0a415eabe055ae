import * as vscode from 'vscode';
import type { Size } from '../../ptyhost/protocol/terminal';
import type { Tabs } from '../tabs/tabs';
import type { Arrangement, Pane, Sizes } from './arrangement';
import { isPlaceholder, stepsToward } from './geometry';

/** After this long, a group's sizes are the user's again, whether or not they could be restored. */
const EFFORT_MS = 2000;
const COMMANDS = { columns: ['Left', 'Right'], rows: ['Up', 'Down'] };

const keyOf = (panes: Pane<string>[]) => panes.map(({ terminal }) => terminal).join();

/** Gives rebuilt groups their shares back. VS Code lays a group out when it is first shown, so each waits for that. */
export class Widths {
  private readonly owed = new Map<string, { since?: number }>();

  constructor(private readonly tabs: Tabs) {}

  owe({ panel }: Arrangement): void {
    for (const panes of panel) if (panes.length > 1) this.owed.set(keyOf(panes), {});
  }

  /** Whether the group's sizes are not yet what the user chose. */
  isOwed(panes: Pane<string>[]): boolean {
    const debt = this.owed.get(keyOf(panes));
    return debt !== undefined && Date.now() - (debt.since ?? Infinity) < EFFORT_MS;
  }

  /** For the group that the panel shows. Afterwards `actives` are made active again, in order. */
  async restore(
    panes: Pane<string>[],
    now: Sizes,
    isStacked: boolean,
    actives: vscode.Terminal[],
  ): Promise<void> {
    const debt = this.owed.get(keyOf(panes));
    const sizes = panes.flatMap(({ terminal }) => now.get(terminal) ?? []);
    if (!debt || debt.since || sizes.length < panes.length || sizes.some(isPlaceholder) || !areEven(sizes))
      return;
    debt.since = Date.now();
    const axis = isStacked ? 'rows' : 'columns';
    const shares = panes.map(({ share }) => share);
    const moves = stepsToward(shares, sizes, axis).map((steps, at) => ({ steps, pane: panes[at] }));
    // In this order each pane grows before it shrinks, so none runs into its least size.
    const ordered = [
      ...moves.filter(({ steps }) => steps < 0),
      ...moves.filter(({ steps }) => steps > 0).reverse(),
    ];
    for (const { steps, pane } of ordered) {
      this.tabs.showing(pane?.terminal ?? '')?.view.show(true);
      // A command can overtake `show`, and would then resize the pane that was active before.
      await vscode.commands.executeCommand('noop');
      const command = `workbench.action.terminal.resizePane${COMMANDS[axis][Number(steps > 0)]}`;
      await Promise.all(
        Array.from({ length: Math.abs(steps) }, () => vscode.commands.executeCommand(command)),
      );
    }
    if (ordered.length > 0) for (const view of actives) view.show(true);
  }
}

function areEven(sizes: Size[]): boolean {
  const spread = (values: number[]) => Math.max(...values) - Math.min(...values);
  return spread(sizes.map(({ columns }) => columns)) <= 2 && spread(sizes.map(({ rows }) => rows)) <= 1;
}
