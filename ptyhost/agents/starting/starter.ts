// Starts agents in terminals: new ones, those that a wake brings back, and any conversation that the user picks.
import { HoldfastError } from '../../protocol/errors';
import type { Params } from '../../protocol/messages';
import { processes } from '../../system/processes';
import { note } from '../../terminals/notes';
import type { Launch } from '../../terminals/running/launch';
import { type AgentRecord, agentInfoOf, type Setup } from '../../terminals/storage/agent-record';
import type { Terminal } from '../../terminals/terminal';
import type { Manifest } from '../manifest';
import { manifestNamed } from '../manifests';
import type { Kit } from '../reporting/kit';
import { afterPause } from './launcher';
import { Pace } from './pace';
import { type Plan, Planner } from './plans';
import { shellEnvironment } from './shell-environment';
import { addWorktree } from './worktree';

const NO_FLAGS = { flags: [], bypass: [] };

type Picked = Pick<Params<'agent/open'>, 'agent' | 'conversation' | 'fork' | 'cwd' | 'allowBypass'>;

export interface Terminals {
  readonly all: Terminal[];
  isStarting(id: string): boolean;
}

/** Each method takes the launch of a plain shell, and returns it with an agent in front. */
export class Starter {
  readonly pace = new Pace();
  /** The terminal that was last about to open each conversation. */
  private readonly claims = new Map<string, string>();

  constructor(
    private readonly terminals: Terminals,
    private readonly kit: Kit,
    private readonly manifests: () => Manifest[],
  ) {}

  async start(
    terminal: Terminal,
    shell: Launch,
    wish: Pick<Params<'agent/start'>, 'agent' | 'prompt' | 'worktree'>,
  ): Promise<Launch> {
    const { prompt, worktree } = wish;
    const { planner, environment } = await this.planner(wish.agent, { ...NO_FLAGS, cwd: shell.cwd }, shell);
    const plan = planner.fresh({ prompt });
    if (!worktree) return this.launch(terminal, { ...shell, environment }, plan);
    const cwd = await addWorktree(shell.cwd, worktree, environment);
    return this.start(terminal, { ...shell, cwd }, { ...wish, worktree: undefined });
  }

  /** Checks all that can be checked, so that the caller ends no process for nothing. */
  async prepareOpen(
    terminal: Terminal,
    shell: Launch,
    picked: Picked,
  ): Promise<(shell: Launch) => Promise<Launch>> {
    const { agent, conversation: id, fork, allowBypass } = picked;
    const setup = this.setupOf(agent, id) ?? NO_FLAGS;
    const { planner, environment } = await this.planner(
      agent,
      { cwd: picked.cwd ?? shell.cwd, ...setup },
      shell,
    );
    const plan = await planner.open({ id, fork, allowBypass });
    if (!plan)
      throw new HoldfastError(
        'AgentUnable',
        `${agent} has no transcript of the conversation ${id}. See holdfast history.`,
      );
    if ('masked' in setup && setup.masked)
      plan.notes += note('It starts without a flag that held a credential, which was not stored.');
    this.claim(terminal, plan.agent);
    return (next) => this.launch(terminal, { ...next, environment }, plan);
  }

  /** Exact or nothing: what cannot be brought back as it was leaves the shell, and a note that says why. */
  async resume(
    terminal: Terminal,
    agent: AgentRecord,
    shell: Launch,
    allowBypass?: boolean,
  ): Promise<Launch> {
    const { name, label, conversationId: id, forkOf, transcript, setup, process } = agent;
    const instead = (cause: string) => ({
      ...shell,
      preface: shell.preface + note(`${label} is not resumed. ${cause}`),
    });
    if (!id && !forkOf)
      return instead(
        `Its conversation is not known. Find it with holdfast history, then run holdfast resume ${name} ID.`,
      );
    const byHand = `holdfast resume ${name} ${id ?? forkOf}`;
    if (setup.masked)
      return instead(`A flag held a credential, which was not stored. To go on without it: ${byHand}`);
    if (process && (await processes.startOf(process.pid)) === process.started)
      return instead(`It is still running, as process ${process.pid}.`);
    try {
      const { planner, environment } = await this.planner(
        name,
        { ...setup, cwd: setup.cwd ?? shell.cwd },
        shell,
      );
      let plan = id ? await planner.open({ id, transcript, allowBypass }) : undefined;
      if (forkOf) plan ??= await planner.open({ id: forkOf, fork: true, allowBypass });
      if (!plan) {
        plan = planner.fresh({ allowBypass });
        plan.notes =
          note(`The conversation ${id ?? forkOf} has no transcript, so ${label} starts a new one.`) +
          plan.notes;
      }
      return await this.launch(terminal, { ...shell, environment }, plan);
    } catch (error) {
      if (!(error instanceof HoldfastError)) throw error;
      return instead(error.kind === 'FolderMissing' ? `Its folder ${setup.cwd} is gone.` : error.message);
    }
  }

  /** How a conversation was last run in any terminal. */
  setupOf(agent: string, id: string): Setup | undefined {
    const lastRan = ({ record }: Terminal) => record.ending?.at ?? Date.now();
    return this.terminals.all
      .sort((a, b) => lastRan(a) - lastRan(b))
      .flatMap(({ record }) => record.conversations)
      .findLast((each) => each.agent === agent && each.id === id);
  }

  private async planner(name: string, setup: Setup & { cwd: string }, shell: Launch) {
    const manifest = manifestNamed(this.manifests(), name);
    const environment = await shellEnvironment(shell.program, shell.environment);
    return { planner: new Planner(manifest, setup, environment, this.kit), environment };
  }

  private async launch(
    terminal: Terminal,
    shell: Launch,
    { agent, argv, cwd, heading = '', notes }: Plan,
  ): Promise<Launch> {
    this.claim(terminal, agent);
    await this.pace.turnOf(terminal.id);
    return {
      ...shell,
      cwd,
      agent: { ...agent, since: Date.now() },
      agentArgv: notes ? afterPause(argv) : argv,
      preface: (shell.preface ?? '') + heading + notes,
    };
  }

  /** Two processes that write one transcript would corrupt it. */
  private claim(terminal: Terminal, { name, conversationId }: AgentRecord): void {
    if (!conversationId) return;
    for (const [key, id] of this.claims) if (!this.terminals.isStarting(id)) this.claims.delete(key);
    const key = `${name} ${conversationId}`;
    const running = this.terminals.all.find(({ isRunning, record }) => {
      const live = isRunning ? agentInfoOf(record.agent) : null;
      return record.id !== terminal.id && live?.name === name && live.conversationId === conversationId;
    });
    const holder = running?.id ?? this.claims.get(key) ?? terminal.id;
    if (holder !== terminal.id) {
      throw new HoldfastError(
        'ConversationOpen',
        `The terminal ${holder} is running that conversation. Go there, or fork it.`,
      );
    }
    this.claims.set(key, terminal.id);
  }
}
