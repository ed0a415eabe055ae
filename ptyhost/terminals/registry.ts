import { EventEmitter } from 'node:events';
import { HoldfastError, isError } from '../protocol/errors';
import { MAX_RUNNING_TERMINALS } from '../protocol/limits';
import type { Params } from '../protocol/messages';
import type { Settings } from '../protocol/settings';
import { type Log, traceOf } from '../system/log';
import type { StateFolder } from '../system/paths';
import { ForegroundWatch } from './foreground-watch';
import { lookUp } from './lookup';
import type { KeeperLink } from './running/keeper-link';
import { Keepers } from './running/keepers';
import { RECORD_FORMAT, terminalRecord } from './storage/record';
import { Store } from './storage/store';
import { type Surroundings, Terminal } from './terminal';

/** Every terminal on this machine. */
export class Registry implements Surroundings {
  readonly events = new EventEmitter<{ changed: [Terminal] }>().setMaxListeners(0);
  readonly keepers = new Keepers((keeper) => this.adopt(keeper));
  readonly foregrounds = new ForegroundWatch();
  readonly store: Store;
  private readonly terminals = new Map<string, Terminal>();
  private readonly starting = new Map<string, Promise<Terminal>>();

  constructor(
    readonly folder: StateFolder,
    public settings: Settings,
    readonly log: Log,
  ) {
    this.store = new Store(folder.terminals, log);
  }

  get all(): Terminal[] {
    return [...this.terminals.values()];
  }

  get running(): Terminal[] {
    return this.all.filter(({ isRunning }) => isRunning);
  }

  /** Loads the records, and takes over every process that a keeper still holds. */
  async open(): Promise<void> {
    const records = this.store.load().sort((a, b) => a.createdAt - b.createdAt);
    for (const record of records) this.terminals.set(record.id, new Terminal(record, this));
    await this.keepers.discover();
    for (const terminal of this.all) {
      if (!terminal.isRunning && !terminal.record.ending) void terminal.recordEnding(null, Date.now());
    }
  }

  find(reference: string): Terminal {
    return lookUp(this.terminals, reference);
  }

  async create(request: Params<'terminal/create'>): Promise<Terminal> {
    const existing = this.terminals.get(request.id) ?? this.starting.get(request.id);
    if (existing) return existing;
    const started = this.start(request).finally(() => this.starting.delete(request.id));
    this.starting.set(request.id, started);
    return started;
  }

  changed(terminal: Terminal): void {
    if (this.terminals.has(terminal.id)) this.events.emit('changed', terminal);
  }

  configure(settings: Settings): void {
    this.settings = settings;
    for (const { run } of this.running) {
      run?.display.configure(settings);
      run?.scheduleUpkeep();
    }
  }

  private async start(request: Params<'terminal/create'>): Promise<Terminal> {
    const { environment, context, name = null, workspace = null, ...wish } = request;
    if (this.running.length + this.starting.size >= MAX_RUNNING_TERMINALS) {
      throw new HoldfastError(
        'LimitReached',
        `${MAX_RUNNING_TERMINALS} terminals are running. Close some first.`,
      );
    }
    const terminal = new Terminal(
      {
        format: RECORD_FORMAT,
        ...wish,
        name,
        workspace,
        collection: 'active',
        detached: false,
        createdAt: Date.now(),
        ending: null,
      },
      this,
    );
    await terminal.start(() => this.keepers.forContext(context), environment);
    this.terminals.set(terminal.id, terminal);
    this.changed(terminal);
    return terminal;
  }

  /** One pty at a time, so that a keeper can tell whose output killed a host. */
  private async adopt(keeper: KeeperLink): Promise<void> {
    for (const pty of keeper.hello.ptys) {
      try {
        const label = terminalRecord.parse(JSON.parse(pty.label));
        const terminal = this.terminals.get(label.id) ?? this.recover(label);
        await terminal.adopt(keeper, pty);
        this.changed(terminal);
      } catch (error) {
        if (isError(error, 'KeeperNeeded')) return;
        this.log(`cannot adopt pty ${pty.pty}: ${traceOf(error)}`);
      }
    }
  }

  private recover(record: Terminal['record']): Terminal {
    const terminal = new Terminal(record, this);
    this.terminals.set(record.id, terminal);
    void this.store.save(record);
    return terminal;
  }
}
