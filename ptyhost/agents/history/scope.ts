// What the host knows that a question about history needs: where to look, and which terminal had what.
import type { Params } from '../../protocol/messages';
import type { Environment } from '../../protocol/terminal';
import type { Terminal } from '../../terminals/terminal';
import type { Manifest } from '../manifest';
import { manifestNamed } from '../manifests';
import { homeOf } from '../transcripts/source';
import type { Holding, Home } from './jobs';

type Caller = Pick<Params<'history/list'>, 'environment' | 'cwd' | 'agent'>;

/** The usual home, the caller's, and each that the agent has had in a terminal. */
function homesOfAgent({ name, label, transcripts: source }: Manifest, terminals: Terminal[], caller: Caller) {
  if (!source) return [];
  const { variable } = source.home;
  const { HOME } = caller.environment;
  const usual = homeOf(source, { HOME }, '/');
  const paths = new Set([usual]);
  const add = (environment: Environment | undefined, cwd: string) =>
    paths.add(homeOf(source, { HOME, ...environment }, cwd));
  add(caller.environment, caller.cwd ?? '/');
  for (const { record } of terminals) {
    for (const { agent, environment, cwd } of record.conversations)
      if (agent === name) add(environment, cwd ?? record.cwd);
  }
  return [...paths].map((path) => {
    const environment = variable && path !== usual ? { [variable]: path } : {};
    return { agent: name, label, source, path, environment };
  });
}

export function homesOf(agents: Manifest[], terminals: Terminal[], caller: Caller): Home[] {
  const chosen = caller.agent === undefined ? agents : [manifestNamed(agents, caller.agent)];
  return chosen.flatMap((agent) => homesOfAgent(agent, terminals, caller));
}

/** Those that have a conversation now come first, then those outside the trash, then the newest. */
export function holdingsOf(terminals: Terminal[]): Holding[] {
  const ranked = terminals.toReversed().flatMap((terminal) => {
    const { conversations, collection } = terminal.record;
    if (conversations.length === 0) return [];
    const { name, agent: present } = terminal.info;
    return conversations.map(({ agent, id }) => {
      const current = present?.name === agent && present.conversationId === id;
      const rank = [current && terminal.isRunning, current, collection !== 'trashed', true].indexOf(true);
      return { rank, agent, id, terminal: { id: terminal.id, name, current } };
    });
  });
  return ranked.sort((a, b) => a.rank - b.rank);
}
