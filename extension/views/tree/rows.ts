import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { Subject } from '../../actions/targets';

/** Where a dragged terminal goes. A null `list` takes it out of its list, and `ask` lets the user choose one. */
export type Destination =
  | { collection: 'archived' | 'trashed' }
  | { collection: 'active'; list: string | null }
  | { collection: 'active'; ask: true };

export interface Row extends Subject {
  /** Unique among its siblings. */
  key: string;
  item: vscode.TreeItem;
  children?: () => Row[];
  /** Also holds for the rows under it. */
  destination?: Destination;
}

/** A row that VS Code knows. It stays the same object for as long as its key does. */
export interface ShownRow extends Row {
  parent?: ShownRow;
  shown?: ShownRow[];
}

/**
 * Tells VS Code of only those rows that changed. Refreshing a whole tree would cost time in proportion to its
 * size at each step of each agent, and close the tooltip or lose the click that the user is in the middle of.
 */
export class RowProvider implements vscode.TreeDataProvider<ShownRow>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<ShownRow[] | undefined>();
  private readonly root: ShownRow;
  private readonly clicks = new Map<string, vscode.Command & vscode.Disposable>();
  readonly onDidChangeTreeData = this.changed.event;

  constructor(children: () => Row[]) {
    this.root = { key: '', item: { id: '' }, children };
  }

  getTreeItem({ item }: ShownRow): vscode.TreeItem {
    return { ...item, command: item.command && this.lasting(item.command) };
  }

  getChildren(parent = this.root): ShownRow[] {
    if (!parent.shown) this.reconcile(parent);
    return parent.shown ?? [];
  }

  update(): void {
    const stale = this.root.shown ? this.reconcile(this.root) : [];
    if (stale.length > 0) this.changed.fire(stale.includes(this.root) ? undefined : stale);
  }

  dispose(): void {
    vscode.Disposable.from(this.changed, ...this.clicks.values()).dispose();
  }

  /** VS Code forgets a command's arguments as it redraws the row, and a click at that moment fails. This has none. */
  private lasting({ title, command, arguments: args = [] }: vscode.Command): vscode.Command {
    const key = JSON.stringify([command, args]);
    let click = this.clicks.get(key);
    if (!click) {
      const id = `_holdfast.click.${randomUUID()}`;
      const registration = vscode.commands.registerCommand(id, () =>
        vscode.commands.executeCommand(command, ...args),
      );
      click = { title, command: id, dispose: () => registration.dispose() };
      this.clicks.set(key, click);
    }
    return click;
  }

  /** Brings the rows under `parent` up to date, and returns those that VS Code must ask for again. */
  private reconcile(parent: ShownRow): ShownRow[] {
    const before = parent.shown ?? [];
    const byKey = new Map(before.map((row) => [row.key, row]));
    const stale: ShownRow[] = [];
    parent.shown = (parent.children?.() ?? []).map((next) => {
      next.item.id = `${parent.item.id}/${encodeURIComponent(next.key)}`;
      const row = byKey.get(next.key);
      if (!row) return { ...next, parent };
      if (JSON.stringify(row.item) !== JSON.stringify(next.item)) stale.push(row);
      Object.assign(row, next);
      if (row.shown) stale.push(...this.reconcile(row));
      return row;
    });
    const isSame =
      parent.shown.length === before.length && parent.shown.every((row, index) => row === before[index]);
    return isSame ? stale : [parent];
  }
}
