import { EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { HoldfastError } from '../protocol/errors';
import type { PtySummary } from '../protocol/keeper';
import type { Settings } from '../protocol/settings';
import type { Ending, TerminalInfo } from '../protocol/terminal';
import { checkoutOf } from '../system/git';
import type { Log } from '../system/log';
import type { Foreground } from '../system/process-table';
import { processes } from '../system/processes';
import { Activity } from './activity';
import type { ForegroundWatch } from './foreground-watch';
import { infoOf } from './info';
import type { LastColors } from './last-colors';
import { Display } from './running/display';
import type { KeeperLink } from './running/keeper-link';
import { checkFolder, checkProgram, type Launch, terminalEnvironment } from './running/launch';
import { LiveLinks } from './running/live-links';
import { Run, type RunObserver, type Signal } from './running/run';
import { withConversation } from './storage/agent-record';
import { storable, type TerminalRecord } from './storage/record';
import { SavedText } from './storage/saved-text';
import { type Storage, TerminalFiles } from './storage/terminal-files';

/** What all terminals share. */
export interface Surroundings extends Storage {
  readonly foregrounds: ForegroundWatch;
  readonly lastColors: LastColors;
  readonly settings: Settings;
  readonly log: Log;
  /** Brings the record of its agent up to date. */
  findAgent(terminal: Terminal, foreground: Foreground): Promise<void>;
  changed(terminal: Terminal): void;
  signalled(terminal: Terminal, signal: Signal, replayed: boolean): void;
  printed(terminal: Terminal): void;
  ended(terminal: Terminal): void;
}

/** The reasons for which the user ends a process. */
export type Intent = Exclude<Ending['reason'], 'exited' | 'lost'>;

/** A durable record, and the process that it has or last had. */
export class Terminal {
  readonly events = new EventEmitter<{
    output: [Buffer];
    ended: [Ending];
  }>().setMaxListeners(0);
  readonly files: TerminalFiles;
  readonly savedText: SavedText;
  /** Stays for a while after the process has ended, so that its scrollback can still be read. */
  run: Run | undefined;
  private activity: Activity;
  private readonly links: LiveLinks;

  constructor(
    public record: TerminalRecord,
    private readonly around: Surroundings,
  ) {
    this.files = new TerminalFiles(record.id, around);
    this.savedText = new SavedText(this.files, around);
    this.activity = new Activity(record.program);
    this.links = new LiveLinks(join(around.folder.links, record.id), around.log);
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

  get name(): string {
    return this.record.name ?? this.program;
  }

  /** What is in front or, in a sleeping terminal, will be again. */
  private get program(): string {
    const { agent } = this.record;
    return !this.isRunning && agent && !agent.exitedAt ? agent.name : this.activity.program;
  }

  get info(): TerminalInfo {
    return infoOf(this.record, this.run, this.program);
  }

  /** The run, for what only a live process can do. */
  get running(): Run {
    if (this.run?.isAlive) return this.run;
    throw new HoldfastError(
      'NotRunning',
      `The terminal ${this.id} has no process. Start it with holdfast wake.`,
    );
  }

  checkWritable(): void {
    const { id, collection } = this.record;
    if (collection === 'active') return;
    const remedy = collection === 'archived' ? 'unarchive' : 'untrash';
    throw new HoldfastError(
      'ReadOnly',
      `The terminal ${id} is ${collection}, so it is read-only. Run holdfast ${remedy} first.`,
    );
  }

  /** The record changes only once the process has started. `onStarted` is called before that, and any output. */
  async start(
    findKeeper: () => Promise<KeeperLink>,
    { environment: caller, preface, first, agent = null, interrupted = null, program, cwd, size }: Launch,
    onStarted: () => void,
  ): Promise<void> {
    const environment = terminalEnvironment(caller, { id: this.id, cwd, bin: this.around.folder.bin });
    checkFolder(cwd);
    checkProgram(program.file, cwd, environment);
    const keeper = await findKeeper();
    Object.assign(environment, this.links.create(environment));
    const runs = this.record.runs + 1;
    const conversations = withConversation(this.record.conversations, agent);
    const changes = {
      program,
      cwd,
      size,
      interrupted,
      agent,
      conversations,
      runs,
      ending: null,
      command: null,
    };
    const run = this.newRun(keeper, `${this.id}.${runs}`, size);
    const start = { file: program.file, args: program.args, ...first, cwd, environment, size };
    await run.spawn(JSON.stringify({ ...this.record, ...changes }), start, preface, () => {
      onStarted();
      this.begin(run, changes);
    });
  }

  /** `label` is the record as the process was started, with nothing masked. */
  adopt(keeper: KeeperLink, summary: PtySummary, label: TerminalRecord): Promise<void> {
    const { program, runs, cwd, agent } = label;
    const unsaved = runs > this.record.runs;
    // The last host may have stored the user's close, and died before it had told the keeper.
    const ending = unsaved || this.record.ending?.reason === 'lost' ? null : this.record.ending;
    const run = this.newRun(keeper, summary.pty, label.size);
    this.activity = new Activity(program);
    return run.adopt(summary, () => {
      this.begin(run, { program, runs, ending, ...(unsaved && { cwd, agent }) });
      if (ending && ending.reason !== 'exited') void this.hangUp();
    });
  }

  /** Says whether the change reached the disk. One that did not is tried again. */
  update(changes: Partial<TerminalRecord>): Promise<boolean> {
    this.record = { ...this.record, ...changes };
    this.around.changed(this);
    const { run } = this;
    return this.files.saveRecord(
      () => storable(this.record, this.around.settings),
      // Until an exit is on disk, the keeper is the only one who is sure to remember it.
      ({ ending }) => typeof ending?.exitCode === 'number' && run?.releaseIfEnded(),
    );
  }

  /** Stores the user's wish first, so that it holds whatever happens next. It also overrules a loss. */
  async end(reason: Intent, changes: Partial<TerminalRecord> = {}): Promise<void> {
    const { ending: last, agent } = this.record;
    const wish = { reason, exitCode: null, at: Date.now() };
    const ending =
      !last || this.isRunning
        ? wish
        : { ...last, reason: last.reason === 'lost' ? reason : last.reason, provisional: undefined };
    await this.update({ ...changes, ending, ...(agent?.exitedAt && { agent: null }) });
    await this.hangUp();
    await this.ended();
  }

  async ended(signal?: AbortSignal): Promise<Ending> {
    if (!this.isRunning && this.record.ending) return this.record.ending;
    const [ending] = await once(this.events, 'ended', { signal });
    return ending;
  }

  /** Whether ending it would interrupt something. */
  async isBusy(): Promise<boolean> {
    await this.around.foregrounds.refresh([this]);
    return this.pid !== null && (!this.activity.isAtPrompt || processes.hasChildren(this.pid));
  }

  async seeForeground(foreground: Foreground): Promise<void> {
    const { activity } = this;
    await this.around.findAgent(this, foreground);
    if (activity !== this.activity) return;
    const { record } = this;
    const { program } = activity;
    activity.foreground = foreground;
    activity.agent =
      record.agent?.process?.group === foreground.group && !record.agent.exitedAt
        ? record.agent.name
        : undefined;
    this.run?.audience.showProgram(activity.program, foreground.cwd);
    if (activity.program !== program) this.around.changed(this);
    const cwd = foreground.cwd ?? record.cwd;
    // A command that the user is ending stays on record, to be offered again.
    const command = record.ending ? record.command : activity.command;
    this.revise({ cwd, command, interrupted: command ? null : record.interrupted });
    void checkoutOf(cwd).then((git) => cwd === this.record.cwd && this.revise({ git }));
  }

  /** The exit code is null when the process was lost with its keeper. */
  recordEnding(exitCode: number | null, at: number): void {
    const reason = this.record.ending?.reason ?? (exitCode === null ? 'lost' : 'exited');
    const ending: Ending = { reason, exitCode, at, ...(reason === 'exited' && { provisional: true }) };
    this.activity = new Activity(this.record.program);
    this.links.remove();
    if (this.run) this.savedText.save(this.run.display);
    const last = this.record.agent;
    const agent = last && reason === 'exited' ? { ...last, exitedAt: last.exitedAt ?? at } : last;
    void this.update({ ending, agent, size: this.run?.size ?? this.record.size });
    this.run?.audience.end(ending);
    this.events.emit('ended', ending);
    this.around.ended(this);
  }

  private begin(run: Run, changes: Partial<TerminalRecord>): void {
    this.run?.releaseIfEnded();
    if (this.record.runs !== changes.runs)
      this.activity = new Activity(changes.program ?? this.record.program);
    this.run = run;
    this.revise(changes);
    run.audience.showProgram(this.activity.program);
    this.around.foregrounds.markStale(this);
  }

  private revise(changes: Partial<TerminalRecord>): void {
    if (!isDeepStrictEqual({ ...this.record, ...changes }, this.record)) void this.update(changes);
  }

  private async hangUp(): Promise<void> {
    await this.around.foregrounds.refresh([this]);
    if (this.run?.isAlive) this.run.end(this.activity.foreground?.group);
  }

  private newRun(keeper: KeeperLink, pty: string, size: Launch['size']): Run {
    const { settings, log, foregrounds, lastColors } = this.around;
    const observer: RunObserver = {
      viewersChanged: () => {
        run.upkeep.schedule();
        this.around.changed(this);
      },
      userMoved: (environment) => this.links.retarget(environment),
      output: (bytes, replayed) => {
        foregrounds.markStale(this);
        if (!replayed) this.savedText.take(bytes);
        if (!replayed) this.around.printed(this);
        this.events.emit('output', bytes);
      },
      signal: (signal, replayed) => {
        this.activity.take(signal);
        this.around.signalled(this, signal, replayed);
      },
      learned: ({ colors }) => colors && lastColors.learn(colors),
      screenChanged: () => {
        this.savedText.save(run.display);
        this.revise({ size: run.size });
      },
      ended: (exitCode, at) => {
        log(`process ${run.pid} ended with code ${exitCode}`);
        this.recordEnding(exitCode, at);
      },
    };
    const run = new Run(keeper, pty, new Display(size, settings, lastColors.colors, log), observer);
    return run;
  }
}
