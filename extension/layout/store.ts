import { isDeepStrictEqual } from 'node:util';
import type * as vscode from 'vscode';
import type { Session } from '../../ptyhost/client/session';
import { messageOf } from '../../ptyhost/protocol/errors';
import type { Layout } from '../../ptyhost/protocol/layout';
import type { Machines } from '../machines';
import { log } from '../report';
import type { Tab, Tabs } from '../tabs/tabs';
import type { Workspace } from '../workspace';
import { type Arrangement, EMPTY, renamed, terminalsIn } from './arrangement';

const KEY = 'layout';
const FORMAT = 1;

export type RememberedTab = Pick<Tab, 'terminal' | 'nonce' | 'ssh' | 'readOnly'>;

interface Stored {
  format: number;
  tabs: RememberedTab[];
  arrangement: Arrangement;
}

/**
 * Keeps the layout in the workspace's storage, and a copy with the host for `holdfast save`. Losing either costs
 * positions, never a terminal.
 */
export class LayoutStore {
  /** What the window had before this start. */
  readonly earlier: Stored;
  private stored: Stored;
  private shared: { session: Session; layout: Layout } | undefined;

  constructor(
    private readonly storage: vscode.Memento,
    private readonly tabs: Tabs,
    private readonly workspace: Workspace,
    private readonly machines: Machines,
  ) {
    const stored = storage.get<Stored>(KEY);
    this.earlier = stored?.format === FORMAT ? stored : { format: FORMAT, tabs: [], arrangement: EMPTY };
    this.stored = this.earlier;
  }

  /** A tab that the stored layout has, whether or not it is open. */
  remembered(terminal: string): RememberedTab | undefined {
    return this.stored.tabs.find((tab) => tab.terminal === terminal);
  }

  save(arrangement: Arrangement): void {
    const tabs = terminalsIn(arrangement).map((terminal) => {
      const { nonce, ssh, readOnly } = this.tabs.showing(terminal) ?? this.remembered(terminal) ?? {};
      return { terminal, nonce, ssh, readOnly };
    });
    const next = { format: FORMAT, tabs, arrangement };
    if (JSON.stringify(next) !== JSON.stringify(this.stored)) void this.storage.update(KEY, next);
    this.stored = next;
    this.share();
  }

  /** The layout that `holdfast restore` has left for this workspace. The host hands it over once. */
  async takeRestored(): Promise<Arrangement | undefined> {
    await this.machines.local.mirror.refresh();
    // Should the host die just now, the next one is asked again.
    const layout = await this.session
      ?.request('layout/takeRestored', { workspace: this.workspace.key })
      .catch(() => null);
    const numbered = layout?.arrangement as unknown as (Arrangement<number> & { format: number }) | undefined;
    if (!layout || numbered?.format !== FORMAT) return undefined;
    this.shared = undefined;
    return renamed(numbered, (at) => layout.terminals[at] ?? undefined);
  }

  private get session(): Session | undefined {
    return this.machines.local.mirror.session;
  }

  private share(): void {
    const { session } = this;
    const terminals = this.stored.tabs.filter(({ ssh }) => !ssh).map(({ terminal }) => terminal);
    const numbered = renamed(this.stored.arrangement, (id) =>
      terminals.includes(id) ? terminals.indexOf(id) : undefined,
    );
    const layout = { terminals, arrangement: JSON.parse(JSON.stringify({ format: FORMAT, ...numbered })) };
    if (!session || (session === this.shared?.session && isDeepStrictEqual(layout, this.shared.layout)))
      return;
    this.shared = { session, layout };
    session
      .request('layout/set', { workspace: this.workspace.key, layout })
      .catch((error) => log.debug(`The host did not take the layout: ${messageOf(error)}`));
  }
}
