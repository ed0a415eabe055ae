import { EventEmitter } from 'node:events';
import { Agents } from '../agents/agents';
import { HoldfastError, isError } from '../protocol/errors';
import type { PtySummary } from '../protocol/keeper';
import { MAX_RUNNING_TERMINALS } from '../protocol/limits';
import type { Params } from '../protocol/messages';
import type { HostSettings } from '../protocol/settings';
import type { Collection } from '../protocol/terminal';
import { type Log, traceOf } from '../system/log';
import type { StateFolder } from '../system/paths';
import type { Foreground } from '../system/process-table';
import { ForegroundWatch } from './foreground-watch';
import { LastColors } from './last-colors';
import { lookUp } from './lookup';
import type { Problems } from './problems';
import type { KeeperLink } from './running/keeper-link';
import { Keepers } from './running/keepers';
import type { Launch } from './running/launch';
import type { Signal } from './running/run';
import { Shutdowns } from './shutdowns';
import { Disk } from './storage/disk';
import { newRecord, terminalRecord } from './storage/record';
import { TerminalFiles } from './storage/terminal-files';
import { type Surroundings, Terminal } from './terminal';
import { planShell, planWake, type Wake } from './waking';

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
    textErased: [];
  }>().setMaxListeners(0);
  readonly keepers = new Keepers((keeper) => this.adoptAll(keeper));
  readonly foregrounds = new ForegroundWatch();
  readonly shutdowns = new Shutdowns(() => this.all);
  readonly disk: Disk;
  readonly agents: Agents;
  readonly lastColors: LastColors;
  private readonly terminals = new Map<string, Terminal>();
  private readonly starting = new Map<string, Promise<Terminal>>();
  private readonly remembered = new Set<Terminal>();

  constructor(
    readonly folder: StateFolder,
    public settings: HostSettings,
    readonly problems: Problems,
    readonly log: Log,
  ) {
    this.disk = new Disk(folder.machine, problems);
    this.agents = new Agents(this);
    this.lastColors = new LastColors(this);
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
    await this.agents.open();
    if (this.settings.eraseText) this.eraseText();
  }

  get(id: string): Terminal | undefined {
    return this.terminals.get(id);
  }

  find(reference: string, prefer?: Collection): Terminal {
    return lookUp(this.terminals, reference, prefer);
  }

  isStarting(id: string): boolean {
    return this.starting.has(id);
  }

  /** `withAgent` puts an agent in front of the program. */
  async create(
    { environment, context, ...wish }: Params<'terminal/create'>,
    withAgent?: (terminal: Terminal, launch: Launch) => Promise<Launch>,
  ): Promise<Terminal> {
    const { id, program, cwd, size } = wish;
    const launch = { program, cwd, size, environment };
    const terminal = new Terminal(newRecord(wish), this);
    const plan = () => (withAgent ? this.planAgent(context, () => withAgent(terminal, launch)) : launch);
    return this.terminals.get(id) ?? this.start(terminal, context, plan);
  }

  /** Leaves a terminal that is running as it is. */
  async wake(terminal: Terminal, wake: Wake): Promise<Terminal> {
    if (terminal.isRunning) return terminal;
    terminal.checkWritable();
    return this.start(terminal, wake.context, async () => {
      await this.agents.catchUp(terminal);
      const { agent } = terminal.record;
      if (!agent || wake.fresh || wake.asShell) return planWake(terminal, wake, this.settings);
      const shell = planShell(terminal, wake, this.settings);
      return this.planAgent(wake.context, () =>
        this.agents.starter.resume(terminal, agent, shell, wake.allowBypass),
      );
    });
  }

  /** Puts a running terminal to sleep, and starts something else in it. */
  async restart(terminal: Terminal, context: string, plan: () => Promise<Launch>): Promise<Terminal> {
    await this.keepers.forContext(context);
    await Promise.allSettled([this.starting.get(terminal.id)]);
    if (terminal.isRunning) await terminal.end('slept');
    return this.start(terminal, context, plan);
  }

  /** Forgets a sleeping terminal, and leaves nothing of it on disk. */
  async remove(terminal: Terminal): Promise<void> {
    this.terminals.delete(terminal.id);
    this.remembered.delete(terminal);
    terminal.run?.releaseIfEnded();
    this.events.emit('removed', terminal.id);
    await terminal.files.remove();
  }

  findAgent(terminal: Terminal, foreground: Foreground): Promise<void> {
    return this.agents.catchUp(terminal, foreground);
  }

  changed(terminal: Terminal): void {
    if (terminal.record.agent?.exitedAt) this.shutdowns.watch();
    if (this.terminals.has(terminal.id)) this.events.emit('changed', terminal);
  }

  signalled(terminal: Terminal, signal: Signal, replayed: boolean): void {
    this.agents.hear(terminal, signal);
    this.events.emit('signal', terminal, signal, replayed);
  }

  printed(terminal: Terminal): void {
    this.events.emit('printed', terminal);
  }

  ended(terminal: Terminal): void {
    this.events.emit('ended', terminal);
    this.shutdowns.watch();
    if (this.starting.size === 0 && this.running.length === 0) this.agents.rest();
    if (terminal.run) this.remembered.add(terminal);
    const [oldest] = this.remembered;
    if (!oldest || this.remembered.size <= MAX_REMEMBERED_RUNS) return;
    this.remembered.delete(oldest);
    if (!oldest.isRunning) oldest.run = undefined;
  }

  configure(settings: HostSettings): void {
    const mustErase = settings.eraseText && !this.settings.eraseText;
    this.settings = settings;
    if (mustErase) this.eraseText();
    for (const { run } of this.running) run?.configure(settings);
  }

  /** Says whether every record and screen is now on disk. */
  saveNow(): Promise<boolean> {
    for (const { run } of this.running) run?.upkeep.report();
    return this.disk.flush();
  }

  private eraseText(): void {
    this.events.emit('textErased');
    for (const terminal of this.all) {
      terminal.savedText.erase();
      const { command, interrupted, agent } = terminal.record;
      if (command || interrupted || agent?.step) void terminal.update({});
    }
  }

  /** A caller that has no keeper asks again, so that is settled before a worktree is made or a turn is taken. */
  private async planAgent(context: string, plan: () => Promise<Launch>): Promise<Launch> {
    await this.keepers.forContext(context);
    return plan();
  }

  /** Callers that race, or repeat a request, share one start. */
  private start(
    terminal: Terminal,
    context: string,
    plan: () => Launch | Promise<Launch>,
  ): Promise<Terminal> {
    const { id } = terminal;
    const launch = async () => {
      if (this.running.length + this.starting.size >= MAX_RUNNING_TERMINALS) {
        throw new HoldfastError(
          'LimitReached',
          `${MAX_RUNNING_TERMINALS} terminals are running. Close some first.`,
        );
      }
      const standing = () =>
        [this.terminals.has(id), terminal.record.collection, terminal.record.ending?.reason].join();
      const before = standing();
      const planned = await this.agents.equip(await plan());
      // An agent may wait long for its turn.
      if (standing() !== before)
        throw new HoldfastError('NotRunning', `The terminal ${id} was put away before it had started.`);
      const register = () => this.terminals.set(id, terminal);
      await terminal.start(() => this.keepers.forContext(context), planned, register);
      // A caller that has been told of a terminal finds it after a power cut.
      await this.disk.settle(id);
      return terminal;
    };
    const started = this.starting.get(id) ?? launch().finally(() => this.starting.delete(id));
    this.starting.set(id, started);
    return started;
  }

  private async adoptAll(keeper: KeeperLink): Promise<void> {
    const { ptys } = keeper.hello;
    const adopt = (pty: PtySummary) =>
      this.adopt(keeper, pty).catch((error) => {
        if (!isError(error, 'KeeperNeeded')) this.log(`cannot adopt process ${pty.pid}: ${traceOf(error)}`);
      });
    // Once a host has died in a replay, one at a time, so that the keeper can tell whose output is the cause.
    if (ptys.some(({ failedReplays }) => failedReplays > 0)) for (const pty of ptys) await adopt(pty);
    else await Promise.all(ptys.map(adopt));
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
