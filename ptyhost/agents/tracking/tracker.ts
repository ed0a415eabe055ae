import { isDeepStrictEqual } from 'node:util';
import type { Foreground } from '../../system/process-table';
import { processes } from '../../system/processes';
import type { Signal } from '../../terminals/running/run';
import { type AgentRecord, withConversation } from '../../terminals/storage/agent-record';
import type { Terminal } from '../../terminals/terminal';
import { resumedId } from '../command-line';
import type { Manifest } from '../manifest';
import type { Report } from '../reporting/reports';
import { isLauncher } from '../starting/launcher';
import { type Found, findAgent, setupOf } from './finding';
import { newAgent, takeHook, takeStatus } from './state';
import { type Title, TitleFilter, takeTitle } from './titles';

const STATUS = 7501;
const TITLES = [0, 2];
/** A program that floods the terminal with statuses is heard by its last ones. */
const MAX_UNHEARD = 200;

type Said = { offset: number; at: number } & ({ status: string } | { title: Title });

export interface Sources {
  readonly manifests: Manifest[];
  /** Reads the user's manifests again. */
  reload(): void;
  /** Hands waiting reports to their trackers. */
  collect(): void;
}

/** Keeps one terminal's record of its agent true to the process table, the hooks and the output. */
export class Tracker {
  readonly reports: Report[] = [];
  private said: Said[] = [];
  private readonly titles = new TitleFilter();
  private group: number | undefined;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly terminal: Terminal,
    private readonly sources: Sources,
  ) {}

  get hasNews(): boolean {
    return this.reports.length + this.said.length > 0;
  }

  /** Says whether there is something to catch up on. */
  hear(signal: Signal): boolean {
    if (signal.kind !== 'osc') return false;
    const { code, data, offset } = signal;
    const title = TITLES.includes(code) && this.titles.take(this.sources.manifests, data);
    if (!title && code !== STATUS) return false;
    if (this.said.length === MAX_UNHEARD) this.said.shift();
    return this.said.push({ offset, at: Date.now(), ...(title ? { title } : { status: data }) }) === 1;
  }

  /** Takes in all that has happened, in order. */
  catchUp(foreground?: Foreground): Promise<void> {
    const done = this.turn.then(() => this.takeAll(foreground));
    this.turn = Promise.allSettled([done]);
    return done;
  }

  private get agent(): AgentRecord | undefined {
    const { agent } = this.terminal.record;
    return agent && !agent.exitedAt ? agent : undefined;
  }

  private get manifest(): Manifest | undefined {
    return this.sources.manifests.find(({ name }) => name === this.terminal.record.agent?.name);
  }

  private async takeAll(foreground: Foreground | undefined): Promise<void> {
    // A new host hears the replay before it has taken over the process, and keeps it until then.
    const said = this.terminal.run ? this.said.splice(0) : [];
    // A hook that ran before a signal was printed has left its report by now.
    this.sources.collect();
    const strangers = this.reports.splice(0).filter((report) => !this.takeReport(report));
    if (!this.terminal.isRunning) return;
    await this.look(foreground, strangers);
    for (const report of strangers) this.takeReport(report);
    for (const each of said) await this.takeSaid(each);
  }

  /** Agents that ours has started, and those in the background, run the same hooks with the same variables. */
  private takeReport(report: Report): boolean {
    const { agent } = this.terminal.record;
    if (agent?.name !== report.agent || (agent.reporter ?? agent.process?.pid) !== report.pid) return false;
    const hooks = this.manifest?.hooks;
    if (hooks) this.store({ ...takeHook(agent, hooks, report), reporter: report.pid });
    return true;
  }

  private async takeSaid({ offset, at, ...said }: Said): Promise<void> {
    const { agent, manifest } = this;
    if (!agent?.process || !manifest || offset <= agent.offset) return;
    const next =
      'status' in said
        ? takeStatus(agent, said.status, at)
        : await takeTitle(agent, manifest, said.title, at);
    if (this.agent === agent) this.store({ ...next, offset });
  }

  private async look(seen: Foreground | undefined, strangers: Report[]): Promise<void> {
    const { pid, run } = this.terminal;
    if (!pid) return;
    const foreground = seen ?? (await processes.foregrounds([pid])).get(pid);
    const known = this.agent?.process;
    const isAlive = known && (await processes.startOf(known.pid)) === known.started;
    if (!foreground || (isAlive && foreground.group === known.group && strangers.length === 0)) return;

    if (foreground.group !== this.group) this.sources.reload();
    this.group = foreground.group;
    const found = await findAgent(this.sources.manifests, pid, foreground.group);
    const reporter = strangers.find((report) => found?.own.includes(report.pid))?.pid;
    const next =
      found && isAlive && found.pid === known.pid
        ? this.withReporter(found, reporter)
        : found && (await this.meet(found, foreground.group, reporter));
    const isStarting = this.agent && !known && (await isLauncher(pid));
    // An agent that the user's close or sleep is ending has not exited of its own accord.
    if (this.terminal.run !== run || !run?.isAlive || this.terminal.record.ending) return;
    if (next) this.store(next);
    else if (this.agent && !isAlive && !isStarting) this.store({ ...this.agent, exitedAt: Date.now() });
  }

  private withReporter({ own }: Found, reporter: number | undefined): AgentRecord | undefined {
    const { agent } = this;
    return agent && reporter && !own.includes(agent.reporter ?? 0) ? { ...agent, reporter } : agent;
  }

  private async meet(
    found: Found,
    group: number,
    reporter: number | undefined,
  ): Promise<AgentRecord | undefined> {
    const { manifest, pid } = found;
    const [started, setup] = await Promise.all([processes.startOf(pid), setupOf(found)]);
    if (!started || !setup.cwd) return undefined;
    const seen = { process: { pid, started, group }, reporter };
    const { agent } = this;
    if (agent && !agent.process && agent.name === manifest.name) return { ...agent, ...seen };
    if (manifest.sharedName && !reporter) return undefined;
    const conversationId = resumedId(found);
    const offset = this.terminal.record.agent?.offset ?? -1;
    return newAgent(manifest, { ...seen, setup, offset, conversationId, assumed: conversationId !== null });
  }

  private store(agent: AgentRecord): void {
    const { record } = this.terminal;
    if (isDeepStrictEqual(agent, record.agent)) return;
    void this.terminal.update({ agent, conversations: withConversation(record.conversations, agent) });
  }
}
