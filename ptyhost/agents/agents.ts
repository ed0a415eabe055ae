import { type FSWatcher, rmSync, watch } from 'node:fs';
import { messageOf } from '../protocol/errors';
import { hasCode, unless } from '../system/files';
import { type Log, traceOf } from '../system/log';
import type { StateFolder } from '../system/paths';
import type { Foreground } from '../system/process-table';
import type { Problems } from '../terminals/problems';
import type { Launch } from '../terminals/running/launch';
import type { Signal } from '../terminals/running/run';
import type { Terminal } from '../terminals/terminal';
import type { Manifest } from './manifest';
import { loadManifests } from './manifests';
import { Kit } from './reporting/kit';
import { takeReports } from './reporting/reports';
import { shellFunctions } from './reporting/shims';
import { launcher } from './starting/launcher';
import { Starter, type Terminals } from './starting/starter';
import { type Sources, Tracker } from './tracking/tracker';

interface Surroundings extends Terminals {
  readonly folder: StateFolder;
  readonly problems: Problems;
  readonly log: Log;
  get(id: string): Terminal | undefined;
}

/** The agents of all terminals. */
export class Agents implements Sources {
  readonly kit: Kit;
  readonly starter: Starter;
  private readonly trackers = new WeakMap<Terminal, Tracker>();
  private loaded: Manifest[] | undefined;
  private watcher: FSWatcher | undefined;
  /** While a new host takes over, a report may be for a terminal that it has yet to find. */
  private isOpen = false;

  constructor(private readonly around: Surroundings) {
    this.kit = new Kit(around.folder);
    this.starter = new Starter(around, this.kit, () => this.reload());
  }

  get manifests(): Manifest[] {
    return this.loaded ?? this.reload();
  }

  reload(): Manifest[] {
    this.loaded = loadManifests(this.around.folder, this.around.problems);
    return this.loaded;
  }

  /** Takes in what agents said while there was no host. */
  async open(): Promise<void> {
    this.isOpen = true;
    this.watch();
    this.collect();
    const concerned = this.around.all.filter(
      (terminal) => this.trackers.get(terminal)?.hasNews || (terminal.isRunning && terminal.record.agent),
    );
    await Promise.all(concerned.map((terminal) => this.catchUp(terminal)));
  }

  collect(): void {
    for (const report of takeReports(this.kit.reports)) {
      const terminal = this.around.get(report.terminal);
      if (terminal && this.trackerOf(terminal).reports.push(report) === 1) void this.catchUp(terminal);
    }
  }

  /** With no terminal running, the host may leave. An agent that lives on must then leave no reports to pile up. */
  rest(): void {
    if (!this.isOpen) return;
    this.collect();
    this.watcher?.close();
    this.watcher = undefined;
    unless(['ENOTEMPTY', 'EACCES', 'EROFS'], () =>
      rmSync(this.kit.reports, { recursive: true, force: true }),
    );
  }

  hear(terminal: Terminal, signal: Signal): void {
    if (this.trackerOf(terminal).hear(signal)) void this.catchUp(terminal);
  }

  /** A fault here costs what is known of an agent, and never its terminal. */
  async catchUp(terminal: Terminal, foreground?: Foreground): Promise<void> {
    if (!this.isOpen) return;
    await this.trackerOf(terminal)
      .catchUp(foreground)
      .catch((error) => this.around.log(`cannot follow an agent: ${traceOf(error)}`));
    const { agent } = terminal.record;
    if (terminal.isRunning && (agent?.source || agent?.exitedAt)) this.starter.pace.started(terminal.id);
  }

  /** Gives a terminal what makes agents report, and puts the agent that it starts with in front of its shell. */
  async equip({ agentArgv, ...launch }: Launch): Promise<Launch> {
    const { program } = launch;
    const manifests = (await this.writeKit()) ?? [];
    const shims = this.kit.shims(manifests, launch.environment);
    const environment = {
      ...launch.environment,
      ...this.kit.variables(manifests, shims, launch.environment),
    };
    const { variables, args } = shellFunctions(program, shims, environment, this.kit.zsh);
    const first = { file: program.file, args: [...args, ...program.args] };
    if (!agentArgv) return { ...launch, first, environment: { ...environment, ...variables } };
    const assignments = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
    return {
      ...launch,
      environment,
      first: launcher(agentArgv, ['/usr/bin/env', ...assignments, first.file, ...first.args]),
    };
  }

  /** A full disk costs the reports, and not the terminal. */
  private async writeKit(): Promise<Manifest[] | undefined> {
    const manifests = this.reload();
    try {
      await this.kit.write(manifests);
      this.watch();
      return manifests;
    } catch (error) {
      this.around.log(`cannot write the agents' hooks: ${messageOf(error)}`);
      return undefined;
    }
  }

  /** Where the inotify limit is used up, reports are taken when their terminal next prints. */
  private watch(): void {
    const forget = () => {
      this.watcher = undefined;
    };
    const collect = () =>
      void Promise.resolve()
        .then(() => this.collect())
        .catch((error) => this.around.log(traceOf(error)));
    try {
      this.watcher ??= watch(this.kit.reports, { persistent: false }, collect).on('error', forget);
    } catch (error) {
      if (!hasCode(error, 'ENOENT')) this.around.log(`cannot watch for agents' reports: ${messageOf(error)}`);
    }
  }

  private trackerOf(terminal: Terminal): Tracker {
    const tracker = this.trackers.get(terminal) ?? new Tracker(terminal, this);
    this.trackers.set(terminal, tracker);
    return tracker;
  }
}
