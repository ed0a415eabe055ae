// What an agent starts with: a new conversation, or exactly the one that it had.
import { isAbsolute } from 'node:path';
import which from 'which';
import { HoldfastError } from '../../protocol/errors';
import { conversationId, type Environment } from '../../protocol/terminal';
import { note } from '../../terminals/notes';
import { checkFolder } from '../../terminals/running/launch';
import { type AgentRecord, bypassOf, type Setup } from '../../terminals/storage/agent-record';
import { fill } from '../command-line';
import type { Manifest } from '../manifest';
import { keptVariables } from '../manifests';
import type { Kit } from '../reporting/kit';
import { newAgent } from '../tracking/state';
import { type Description, describeConversation } from '../transcripts/lookup';

/** How often a conversation may have moved on to another id. */
const MAX_MOVES = 20;
const PLAIN_VALUE = /^\w[\w.:/@[\]-]{0,200}$/;

export interface Plan {
  agent: AgentRecord;
  cwd: string;
  argv: string[];
  heading?: string;
  /** What is not as the user left it. */
  notes: string;
}

export interface Opening {
  id: string;
  fork?: boolean;
  transcript?: string;
  allowBypass?: boolean;
}

/** Plans the start of one agent with one setup. It throws when the setup cannot be had exactly. */
export class Planner {
  private readonly setup: Setup;
  private readonly cwd: string;
  private readonly file: string;

  /** `environment` is that of the user's shell. A setup with no variables of its own takes them from there. */
  constructor(
    private readonly manifest: Manifest,
    setup: Setup & { cwd: string },
    private readonly environment: Environment,
    kit: Kit,
  ) {
    const { label, program } = manifest;
    checkFolder(setup.cwd);
    const file = kit.find(manifest, environment) ?? (setup.file && which.sync(setup.file, { nothrow: true }));
    if (!file)
      throw new HoldfastError(
        'ProgramMissing',
        `${label} is not installed: ${program} is not on your shell's PATH.`,
      );
    const source = setup.environment ?? environment;
    const kept = keptVariables(manifest).flatMap((name) =>
      source[name] === undefined ? [] : [[name, source[name]]],
    );
    const { cwd, flags, bypass } = setup;
    this.setup = { cwd, file, flags, bypass, environment: Object.fromEntries(kept) };
    this.cwd = cwd;
    this.file = file;
  }

  fresh({ prompt, allowBypass }: { prompt?: string; allowBypass?: boolean }): Plan {
    const { label, prompt: template } = this.manifest;
    const args = prompt ? template && fill(template, { prompt }) : [];
    if (!args)
      throw new HoldfastError('AgentUnable', `${label} takes no first prompt. Start it without one.`);
    const plan = this.plan([], allowBypass, {});
    return { ...plan, argv: [...plan.argv, ...args] };
  }

  /** Undefined if the conversation's transcript is gone. */
  async open({ id: wished, fork, transcript, allowBypass }: Opening): Promise<Plan | undefined> {
    const { label } = this.manifest;
    const found = await this.find(wished, transcript);
    if (!found) return undefined;
    const { id, path, model, effort, cutOff } = found;
    const plain = (value: string | null | undefined) => PLAIN_VALUE.exec(value ?? '')?.[0];
    const template = fork ? this.manifest.fork : this.manifest.resume;
    const values = {
      id,
      transcript: path && isAbsolute(path) ? path : undefined,
      model: plain(model),
      effort: plain(effort),
    };
    const args = template && fill(template, values);
    if (!args)
      throw new HoldfastError(
        'AgentUnable',
        `${label} cannot ${fork ? 'fork' : 'resume'} a conversation by its id.`,
      );
    const plan = this.plan(
      args,
      allowBypass,
      fork ? { forkOf: id, assumed: true } : { conversationId: id, assumed: true },
    );
    return {
      ...plan,
      heading: note(`${fork ? 'Forking' : 'Resuming'} the ${label} conversation ${id}.`),
      notes: (cutOff ? note('Its last turn was cut off before it had an answer.') : '') + plan.notes,
    };
  }

  /** A transcript that cannot be read may still be one that its agent can read. */
  private async find(
    id: string,
    path: string | undefined,
    moves = 0,
  ): Promise<({ id: string } & Partial<Description>) | undefined> {
    const { transcripts } = this.manifest;
    if (!transcripts) return { id, path };
    const wanted = {
      id,
      path,
      cwd: this.cwd,
      environment: { HOME: this.environment.HOME, ...this.setup.environment },
    };
    const found: Partial<Description> | undefined = await describeConversation(transcripts, wanted).catch(
      () => ({ path }),
    );
    const next = conversationId.safeParse(found?.continuedIn).data;
    // The next id has a transcript only once it has had a prompt. Until then, this one holds all of it.
    const later = next && moves < MAX_MOVES ? await this.find(next, undefined, moves + 1) : undefined;
    return later ?? (found && { ...found, id });
  }

  private plan(opening: string[], allowBypass: boolean | undefined, binding: Partial<AgentRecord>): Plan {
    const { manifest } = this;
    const withheld = allowBypass ? [] : bypassOf(this.setup);
    // It stays among the flags, since an agent that remembers a bypass may remember it at the next resume too.
    const setup =
      withheld.length > 0
        ? { ...this.setup, bypass: [], flags: [manifest.flags.withoutBypass, ...this.setup.flags] }
        : this.setup;
    const variables = setup.environment ?? {};
    const argv = [
      ...[
        '/usr/bin/env',
        ...keptVariables(manifest).flatMap((name) => (name in variables ? [] : ['-u', name])),
      ],
      ...Object.entries(variables).map(([name, value]) => `${name}=${value}`),
      ...[this.file, ...opening, ...(manifest.inject?.args ?? [])],
      ...[...setup.flags, ...setup.bypass].flat(),
    ];
    return {
      agent: newAgent(manifest, { ...binding, setup }),
      cwd: this.cwd,
      argv,
      notes:
        withheld.length > 0
          ? note(`It starts without ${withheld.join(' ')}, which you have not confirmed.`)
          : '',
    };
  }
}
