import { manifestNamed } from '../agents/manifests';
import { integrationOf, setIntegration } from '../agents/reporting/integration';
import { shellEnvironment } from '../agents/starting/shell-environment';
import { waitForAgent } from '../agents/waiting';
import { HoldfastError } from '../protocol/errors';
import type { Params } from '../protocol/messages';
import { marks } from '../protocol/terminal';
import type { Registry } from '../terminals/registry';
import type { Launch } from '../terminals/running/launch';
import { bypassOf } from '../terminals/storage/agent-record';
import type { Terminal } from '../terminals/terminal';
import { planShell } from '../terminals/waking';
import type { Client, Handlers } from './connection';

const UNATTACHED_SIZE = { columns: 120, rows: 30 };

export function agentHandlers(registry: Registry, client: Client) {
  const { agents } = registry;
  const { starter } = agents;

  async function create(
    wish: Params<'agent/start' | 'agent/open'>,
    plan: (terminal: Terminal, shell: Launch) => Promise<Launch>,
  ) {
    const { id, workspace, context, environment, shell, size = UNATTACHED_SIZE } = wish;
    const cwd = wish.cwd ?? environment.HOME ?? '/';
    const program = { kind: 'shell', ...shell } as const;
    const terminal = {
      ...marks.partial().parse(wish),
      ...(workspace && { workspace }),
      id,
      cwd,
      program,
      size,
    };
    return (await registry.create({ ...terminal, context, environment }, plan)).info;
  }

  return {
    'agent/list': async ({ shell, environment: caller }) => {
      const environment = await shellEnvironment(shell, caller);
      return agents.reload().map((manifest) => ({
        name: manifest.name,
        label: manifest.label,
        installed: agents.kit.find(manifest, environment) !== undefined,
        canResume: manifest.resume !== undefined,
        canFork: manifest.fork !== undefined,
        takesPrompt: manifest.prompt !== undefined,
        integration: integrationOf(manifest, environment),
      }));
    },
    'agent/integration': async ({ agent, action, shell, environment: caller }) => {
      const manifest = manifestNamed(agents.reload(), agent);
      const environment = await shellEnvironment(shell, caller);
      if (action !== 'status') await setIntegration(manifest, environment, action === 'install');
      return integrationOf(manifest, environment);
    },
    'agent/start': (wish) => create(wish, (terminal, shell) => starter.start(terminal, shell, wish)),
    'agent/open': (wish) =>
      create(wish, async (terminal, shell) => (await starter.prepareOpen(terminal, shell, wish))(shell)),
    'agent/openIn': async ({ terminal: reference, end, ...wish }) => {
      const terminal = registry.find(reference);
      terminal.checkWritable();
      const { agent } = terminal.info;
      if (!wish.fork && agent?.name === wish.agent && agent.conversationId === wish.conversation)
        return terminal.info;
      if (terminal.isRunning && !end) {
        throw new HoldfastError(
          'StillRunning',
          `The terminal ${terminal.id} is running, and would be ended first.`,
        );
      }
      const shell = () => planShell(terminal, wish, registry.settings);
      const launch = await starter.prepareOpen(terminal, shell(), wish);
      return (await registry.restart(terminal, wish.context, () => launch(shell()))).info;
    },
    'agent/bypassOf': ({ agent, conversation }) => {
      const setup = starter.setupOf(agent, conversation);
      return setup ? bypassOf(setup) : [];
    },
    'agent/wait': ({ terminal, states }) =>
      waitForAgent(registry, registry.find(terminal), states, client.gone),
  } satisfies Partial<Handlers>;
}
