import { EventEmitter } from 'node:events';
import { HoldfastError, isError } from '../protocol/errors';
import type { PtySummary } from '../protocol/keeper';
import { MAX_RUNNING_TERMINALS } from '../protocol/limits';
import type { Params } from '../protocol/messages';
import type { Settings } from '../protocol/settings';
import type { Collection } from '../protocol/terminal';
import { type Log, traceOf } from '../system/log';
import type { StateFolder } from '../system/paths';
import { ForegroundWatch } from './foreground-watch';
import { lookUp } from './lookup';
import type { Problems } from './problems';
import type { KeeperLink } from './running/keeper-link';
import { Keepers } from './running/keepers';
import type { Signal } from './running/run';
import { Shutdowns } from './shutdowns';
import { Disk } from './storage/disk';
import { newRecord, terminalRecord } from './storage/record';
import { TerminalFiles } from './storage/terminal-files';
import { type Launch, type Surroundings, Terminal } from './terminal';
import { planWake, type Wake } from './waking';

/** This many sleeping terminals keep their whole scrollback in memory. The rest have what is stored. */
const MAX_REMEMBERED_RUNS = 100;

/** Every terminal on this machine. */
export class Registry implements Surroundings {
  readonly events = new EventEmitter<{
    changed: [Terminal];
    /** What is `replayed` has reached an earlier host, so it is no news. */
    signal: [Terminal, Signal, replayed: boolean];
    printed: [Terminal];
    ended: [Terminal];
    removed: [id: string];
  }>().setMaxListeners(0);
  readonly keepers = new Keepers((keeper) => this.adoptAll(keeper));
  readonly foregrounds = new ForegroundWatch();
  readonly shutdowns = new Shutdowns(() => this.all);
  readonly disk: Disk;
  private readonly terminals = new Map<string, Terminal>();
  private readonly starting = new Map<string, Promise<Terminal>>();
  private readonly remembered = new Set<Terminal>();

  constructor(
    readonly folder: StateFolder,
    public settings: Settings,
    readonly problems: Problems,
    readonly log: Log,
  ) {
    this.disk = new Disk(folder.machine, problems);
  }

  get all(): Terminal[] {
    return [...this.terminals.values()];
  }

  get running(): Terminal[] {
    return this.all.filter(({ isRunning }) => isRunning);
  }

  /** Loads the records, and takes over every process that a keeper still holds. */
  async open({ handedOver }: { handedOver: boolean }): Promise<void> {
    const records = TerminalFiles.storedIds(this).flatMap(
      (id) => new TerminalFiles(id, this).readRecord() ?? [],
    );
    records.sort((a, b) => a.createdAt - b.createdAt);
    for (const record of records) this.terminals.set(record.id, new Terminal(record, this));
    await this.keepers.discover();
    if (!handedOver && this.keepers.all.length === 0) this.shutdowns.markLost();
    this.shutdowns.watch();
    for (const terminal of this.all) {
      if (!terminal.isRunning && !terminal.record.ending) terminal.recordEnding(null, Date.now());
    }
    if (!this.settings.storeText) this.eraseText();
  }

  get(id: string): Terminal | undefined {
    return this.terminals.get(id);
  }

  find(reference: string, prefer?: Collection): Terminal {
    return lookUp(this.terminals, reference, prefer);
  }

  async create({ environment, context, ...wish }: Params<'terminal/create'>): Promise<Terminal> {
    const { id, program, cwd, size } = wish;
    return (
      this.terminals.get(id) ??
      this.start(new Terminal(newRecord(wish), this), context, () => ({ program, cwd, size, environment }))
    );
  }

  /** Leaves a terminal that is running as it is. */
  async wake(terminal: Terminal, wake: Wake): Promise<Terminal> {
    if (terminal.isRunning) return terminal;
    terminal.checkWritable();
    return this.start(terminal, wake.context, () => planWake(terminal, wake, this.settings));
  }

  /** Forgets a sleeping terminal, and leaves nothing of it on disk. */
  async remove(terminal: Terminal): Promise<void> {
    this.terminals.delete(terminal.id);
    this.remembered.delete(terminal);
    terminal.run?.releaseIfEnded();
    this.events.emit('removed', terminal.id);
    await terminal.files.remove();
  }

  changed(terminal: Terminal): void {
    if (this.terminals.has(terminal.id)) this.events.emit('changed', terminal);
  }

  signalled(terminal: Terminal, signal: Signal, replayed: boolean): void {
    this.events.emit('signal', terminal, signal, replayed);
  }

  printed(terminal: Terminal): void {
    this.events.emit('printed', terminal);
  }

  ended(terminal: Terminal): void {
    this.events.emit('ended', terminal);
    this.shutdowns.watch();
    if (terminal.run) this.remembered.add(terminal);
    const [oldest] = this.remembered;
    if (!oldest || this.remembered.size <= MAX_REMEMBERED_RUNS) return;
    this.remembered.delete(oldest);
    if (!oldest.isRunning) oldest.run = undefined;
  }

  configure(settings: Settings): void {
    const stoppedStoring = this.settings.storeText && !settings.storeText;
    this.settings = settings;
    if (stoppedStoring) this.eraseText();
    for (const { run } of this.running) run?.configure(settings);
  }

  /** Says whether every record and screen is now on disk. */
  saveNow(): Promise<boolean> {
    for (const { run } of this.running) run?.reportScreen();
    return this.disk.flush();
  }

  private eraseText(): void {
    for (const terminal of this.all) {
      terminal.savedText.erase();
      if (terminal.record.command || terminal.record.interrupted) void terminal.update({});
    }
  }

  /** Callers that race, or repeat a request, share one start. */
  private start(terminal: Terminal, context: string, plan: () => Launch): Promise<Terminal> {
    const { id } = terminal;
    const launch = async () => {
      if (this.running.length + this.starting.size >= MAX_RUNNING_TERMINALS) {
        throw new HoldfastError(
          'LimitReached',
          `${MAX_RUNNING_TERMINALS} terminals are running. Close some first.`,
        );
      }
      await terminal.start(() => this.keepers.forContext(context), plan());
      this.terminals.set(id, terminal);
      this.changed(terminal);
      return terminal;
    };
    const started = this.starting.get(id) ?? launch().finally(() => this.starting.delete(id));
    this.starting.set(id, started);
    return started;
  }

  /** One pty at a time, so that a keeper can tell whose output killed a host. */
  private async adoptAll(keeper: KeeperLink): Promise<void> {
    for (const pty of keeper.hello.ptys) {
      try {
        await this.adopt(keeper, pty);
      } catch (error) {
        if (isError(error, 'KeeperNeeded')) return;
        this.log(`cannot adopt process ${pty.pid}: ${traceOf(error)}`);
      }
    }
  }

  private async adopt(keeper: KeeperLink, pty: PtySummary): Promise<void> {
    const label = terminalRecord.parse(JSON.parse(pty.label));
    const terminal = this.terminals.get(label.id) ?? new Terminal({ ...label, runs: 0 }, this);
    if (label.runs < terminal.record.runs) {
      keeper.send({ type: 'end', pty: pty.pty, groups: [] });
      return keeper.release(pty.pty);
    }
    this.terminals.set(label.id, terminal);
    await terminal.adopt(keeper, pty, label);
    this.changed(terminal);
  }
}
