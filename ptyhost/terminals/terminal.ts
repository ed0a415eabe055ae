import { EventEmitter, once } from 'node:events';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { HoldfastError } from '../protocol/errors';
import type { PtySummary } from '../protocol/keeper';
import type { Settings } from '../protocol/settings';
import type { Ending, Environment, TerminalInfo } from '../protocol/terminal';
import type { Log } from '../system/log';
import type { StateFolder } from '../system/paths';
import type { Foreground } from '../system/process-table';
import { processes } from '../system/processes';
import type { ForegroundWatch } from './foreground-watch';
import { Display } from './running/display';
import type { KeeperLink } from './running/keeper-link';
import { checkFolder, checkProgram, terminalEnvironment } from './running/launch';
import { LiveLinks } from './running/live-links';
import { Run, type RunObserver } from './running/run';
import type { TerminalRecord } from './storage/record';
import type { Store } from './storage/store';

/** What all terminals share. */
export interface Surroundings {
  readonly folder: StateFolder;
  readonly store: Store;
  readonly foregrounds: ForegroundWatch;
  readonly settings: Settings;
  readonly log: Log;
  changed(terminal: Terminal): void;
}

const programName = (file: string) => basename(file).replace(/^-/, '');

/** A durable record, and the process that it has or last had. */
export class Terminal {
  readonly events = new EventEmitter<{ output: [Buffer]; ended: [Ending] }>().setMaxListeners(0);
  /** Stays after the process has ended, so that its screen can still be read. */
  run: Run | undefined;
  private foreground: Foreground | undefined;
  private readonly links: LiveLinks;

  constructor(
    public record: TerminalRecord,
    private readonly around: Surroundings,
  ) {
    this.links = new LiveLinks(join(around.folder.links, record.id));
  }

  get id(): string {
    return this.record.id;
  }

  get pid(): number | null {
    return this.run?.isAlive ? this.run.pid : null;
  }

  get isRunning(): boolean {
    return this.pid !== null;
  }

  get program(): string {
    return programName(this.foreground?.argv[0] || this.record.program.file);
  }

  get info(): TerminalInfo {
    const { format, name, program, ...shared } = this.record;
    const ending = this.isRunning ? null : shared.ending;
    const viewers = [...(this.run?.audience.viewers ?? [])];
    return {
      ...shared,
      name: name ?? this.program,
      named: name !== null,
      state: this.isRunning ? 'running' : 'sleeping',
      pid: this.pid,
      exitCode: ending?.exitCode ?? null,
      ending,
      viewers: viewers.length,
      tabs: viewers.flatMap(({ attachment }) => attachment.tab ?? []),
      agent: null,
      program: this.program,
      file: program.file,
      size: this.run?.size ?? shared.size,
    };
  }

  /** The run, for what only a live process can do. */
  get running(): Run {
    if (this.run?.isAlive) return this.run;
    throw new HoldfastError(
      'NotRunning',
      `The terminal ${this.id} has no process any more. Start a new one.`,
    );
  }

  async start(findKeeper: () => Promise<KeeperLink>, caller: Environment): Promise<void> {
    const { id, cwd, program, size } = this.record;
    const environment = terminalEnvironment(caller, { id, cwd, bin: this.around.folder.bin });
    checkFolder(cwd);
    checkProgram(program.file, cwd, environment);
    const keeper = await findKeeper();
    Object.assign(
      environment,
      this.tolerate(() => this.links.create(environment)),
    );
    this.run = this.newRun(keeper, id);
    await this.run.spawn(JSON.stringify(this.record), {
      file: program.file,
      args: program.args,
      cwd,
      environment,
      size,
    });
    this.run.audience.showProgram(this.program);
    void this.around.store.save(this.record);
  }

  async adopt(keeper: KeeperLink, { pty, pid }: PtySummary): Promise<void> {
    const { ending } = this.record;
    if (ending?.reason === 'lost') void this.update({ ending: null });
    this.run = this.newRun(keeper, pty);
    await this.run.adopt(pid);
    this.run.audience.showProgram(this.program);
    this.around.foregrounds.markStale(this);
    // The last host stored the user's close, and died before it had told the keeper.
    if (ending?.reason === 'closed' || ending?.reason === 'stopped') await this.hangUp();
  }

  /** Says whether the change reached the disk. */
  update(changes: Partial<TerminalRecord>): Promise<boolean> {
    this.record = { ...this.record, ...changes };
    this.around.changed(this);
    return this.around.store.save(this.record);
  }

  /** Stores the user's wish first, so that it holds whatever happens next. */
  async end(reason: 'closed' | 'stopped', changes: Partial<TerminalRecord> = {}): Promise<void> {
    const ending = this.isRunning ? { reason, exitCode: null, at: Date.now() } : this.record.ending;
    await this.update({ ...changes, ending });
    await this.hangUp();
    await this.ended();
  }

  async ended(signal?: AbortSignal): Promise<Ending> {
    if (!this.isRunning && this.record.ending) return this.record.ending;
    const [ending] = await once(this.events, 'ended', { signal });
    return ending;
  }

  text(options: { scrollback?: boolean }): string {
    this.run?.scheduleUpkeep();
    return this.run?.display.use((screen) => screen.text(options)) ?? '';
  }

  /** Whether ending it would interrupt something. */
  async isBusy(): Promise<boolean> {
    await this.around.foregrounds.refresh([this]);
    const { pid, record } = this;
    if (pid === null) return false;
    // Another name is a program in the foreground, or one that the shell has become.
    if (record.program.kind === 'command' || this.program !== programName(record.program.file)) return true;
    return processes.hasChildren(pid);
  }

  seeForeground(foreground: Foreground): void {
    if (isDeepStrictEqual(foreground, this.foreground)) return;
    this.foreground = foreground;
    this.run?.audience.showProgram(this.program);
    if (foreground.cwd && foreground.cwd !== this.record.cwd) void this.update({ cwd: foreground.cwd });
    else this.around.changed(this);
  }

  /** Records that the process is gone, and returns whether that reached the disk. */
  recordEnding(exitCode: number | null, at: number): Promise<boolean> {
    const reason = this.record.ending?.reason ?? (exitCode === null ? 'lost' : 'exited');
    const ending = { reason, exitCode, at };
    this.around.log(`terminal ${this.id} ended: ${reason}, code ${exitCode}`);
    this.foreground = undefined;
    this.tolerate(() => this.links.remove());
    const saved = this.update({ ending, size: this.run?.size ?? this.record.size });
    this.run?.audience.end(ending);
    this.events.emit('ended', ending);
    return saved;
  }

  private async hangUp(): Promise<void> {
    await this.around.foregrounds.refresh([this]);
    if (this.run?.isAlive) this.run.end(this.foreground?.group);
  }

  private newRun(keeper: KeeperLink, pty: string): Run {
    const { settings, log, foregrounds } = this.around;
    const observer: RunObserver = {
      viewersChanged: () => {
        run.scheduleUpkeep();
        this.around.changed(this);
      },
      userMoved: (environment) => this.tolerate(() => this.links.retarget(environment)),
      output: (bytes) => {
        foregrounds.markStale(this);
        this.events.emit('output', bytes);
      },
      signal: () => undefined,
      // Until the exit is on disk, the keeper is the only one who knows of it.
      ended: async (exitCode, at) => {
        if (await this.recordEnding(exitCode, at)) run.release();
      },
    };
    const run = new Run(keeper, pty, new Display(this.record.size, settings, log), observer);
    return run;
  }

  /** Links are a convenience, so a full disk costs them and not the terminal. */
  private tolerate<T>(action: () => T): T | undefined {
    try {
      return action();
    } catch (error) {
      this.around.log(
        `terminal ${this.id}: cannot change its links: ${(error as NodeJS.ErrnoException).code}`,
      );
      return undefined;
    }
  }
}
