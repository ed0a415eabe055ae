// Named sets of terminals with their layouts: `holdfast save` and `holdfast restore`.
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import * as z from 'zod';
import { HoldfastError, isError } from '../protocol/errors';
import { type Layout, layout } from '../protocol/layout';
import type { Result } from '../protocol/messages';
import { terminalId } from '../protocol/terminal';
import type { Registry } from './registry';
import { mask } from './storage/masking';
import { StoredFile } from './storage/stored-file';
import type { Terminal } from './terminal';
import type { Wake } from './waking';

const MAX_SAVES = 100;
const placedLayout = layout.extend({ workspace: z.string() });
const stored = z.object({
  /** Each workspace's latest. `restored` ones came from a save, and wait for their window to take them. */
  layouts: z.array(placedLayout.extend({ restored: z.boolean() })),
  /** The save with no name lasts until it is restored. */
  saves: z.array(
    z.object({
      name: z.string().nullable(),
      savedAt: z.number(),
      terminals: z.array(terminalId),
      layouts: z.array(placedLayout),
    }),
  ),
});
type Stored = z.infer<typeof stored>;

export class Saves {
  readonly events = new EventEmitter<{ layoutRestored: [workspace: string] }>().setMaxListeners(0);
  private readonly file: StoredFile<Stored>;
  private loaded: Stored | undefined;

  constructor(private readonly registry: Registry) {
    this.file = new StoredFile(
      join(registry.folder.machine, 'saves.json'),
      { format: 1, schema: stored },
      registry.problems,
    );
    registry.events.on('removed', (id) => this.forget(id));
  }

  private get state(): Stored {
    this.loaded ??= this.file.read() ?? { layouts: [], saves: [] };
    return this.loaded;
  }

  list(): Result<'saves/list'> {
    return this.state.saves.map(({ name, savedAt, terminals }) => ({
      name,
      savedAt,
      terminals: terminals.length,
    }));
  }

  /** Whether a save holds this terminal, which keeps `gc` from it. */
  holds(id: string): boolean {
    return this.state.saves.some(({ name, terminals }) => name !== null && terminals.includes(id));
  }

  setLayout(workspace: string, next: Layout): void {
    const { layouts } = this.state;
    if (layouts.some((each) => each.workspace === workspace && each.restored)) return;
    const others = layouts.filter((each) => each.workspace !== workspace);
    void this.store({
      layouts: next.terminals.length > 0 ? [...others, { ...next, workspace, restored: false }] : others,
    });
  }

  takeRestoredLayout(workspace: string): Layout | null {
    const restored = this.state.layouts.find((each) => each.workspace === workspace && each.restored);
    if (!restored) return null;
    restored.restored = false;
    void this.store({});
    return { terminals: restored.terminals, arrangement: restored.arrangement };
  }

  async save(wished: string | undefined): Promise<Result<'saves/save'>> {
    const name = wished === undefined ? null : mask(wished);
    const others = this.state.saves.filter((save) => save.name !== name);
    if (others.length >= MAX_SAVES) {
      throw new HoldfastError(
        'LimitReached',
        `There are ${MAX_SAVES} saves. Remove one with holdfast save --delete.`,
      );
    }
    const isOpen = ({ isRunning, record }: Terminal) => isRunning || record.ending?.reason === 'lost';
    const terminals = this.registry.all.filter(isOpen).map(({ id }) => id);
    const layouts = this.state.layouts.map(({ restored, ...each }) => each);
    const save = { name, savedAt: Date.now(), terminals, layouts };
    void this.store({ saves: [...others, save] });
    if (!(await this.registry.saveNow())) {
      throw new HoldfastError(
        'StateFolderUnusable',
        `The save has not reached ${this.registry.folder.machine}. Free some space.`,
      );
    }
    return { name, savedAt: save.savedAt, terminals: terminals.length };
  }

  async delete(name: string): Promise<void> {
    const save = this.named(name);
    await this.store({ saves: this.state.saves.filter((each) => each !== save) });
  }

  /** Starts what was lost, and what has exited since it was saved. Never what the user ended on purpose. */
  async restore(name: string | undefined, wake: Wake): Promise<Result<'saves/restore'>> {
    const save = name === undefined ? this.state.saves.find((each) => each.name === null) : this.named(name);
    const result: Result<'saves/restore'> = { started: [], skipped: [], failed: [] };
    const due: Terminal[] = [];
    for (const terminal of this.registry.all) {
      const { id, name: label, ending, collection } = terminal.info;
      const isSaved = save?.terminals.includes(id);
      if (!ending || !(isSaved || (name === undefined && ending.reason === 'lost'))) continue;
      if (collection !== 'active' || !['lost', 'exited'].includes(ending.reason)) {
        result.skipped.push({
          id,
          name: label,
          cause: `it was ${collection === 'active' ? ending.reason : collection} on purpose`,
        });
      } else due.push(terminal);
    }
    const start = async (terminal: Terminal) => {
      try {
        result.started.push((await this.registry.wake(terminal, wake)).info);
      } catch (error) {
        if (!(error instanceof HoldfastError) || isError(error, 'KeeperNeeded')) throw error;
        result.failed.push({ id: terminal.id, name: terminal.name, cause: (error as HoldfastError).message });
      }
    };
    // Agents start a few at a time, and nothing else waits for them.
    const withAgents = due.filter(({ record }) => record.agent);
    for (const terminal of due.filter(({ record }) => !record.agent)) await start(terminal);
    if (withAgents.length > 0) await this.registry.keepers.forContext(wake.context);
    if (save) await this.restoreLayouts(save);
    await Promise.all(withAgents.map(start));
    return result;
  }

  private async restoreLayouts(save: Stored['saves'][number]): Promise<void> {
    const workspaces = save.layouts.map(({ workspace }) => workspace);
    await this.store({
      layouts: [
        ...this.state.layouts.filter(({ workspace }) => !workspaces.includes(workspace)),
        ...save.layouts.map((each) => ({ ...each, restored: true })),
      ],
      saves: this.state.saves.filter((each) => each !== save || each.name !== null),
    });
    for (const workspace of workspaces) this.events.emit('layoutRestored', workspace);
  }

  private named(name: string) {
    const save = this.state.saves.find((each) => each.name === mask(name));
    if (save) return save;
    throw new HoldfastError(
      'UnknownSave',
      `No save is called ${JSON.stringify(name)}. See holdfast save --list.`,
    );
  }

  private forget(id: string): void {
    const { layouts, saves } = this.state;
    const all = [...layouts, ...saves.flatMap((save) => save.layouts)];
    if (![...all, ...saves].some(({ terminals }) => terminals.includes(id))) return;
    for (const each of all) each.terminals = each.terminals.map((other) => (other === id ? null : other));
    for (const save of saves) save.terminals = save.terminals.filter((other) => other !== id);
    void this.store({});
  }

  private store(changes: Partial<Stored>): Promise<boolean> {
    this.loaded = { ...this.state, ...changes };
    return this.registry.disk.write('saves', 'saves', () => this.file.write(this.state));
  }
}
