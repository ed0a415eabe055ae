import type { HistoryReader } from '../agents/history/reader';
import { holdingsOf, homesOf } from '../agents/history/scope';
import { loadManifests } from '../agents/manifests';
import type { Registry } from '../terminals/registry';
import type { Handlers } from './connection';

export function historyHandlers(registry: Registry, reader: HistoryReader) {
  const agents = () => loadManifests(registry.folder, registry.problems);
  return {
    'history/list': ({ terminal, project, limit, ...caller }) =>
      reader.ask(homesOf(agents(), registry.all, caller), {
        kind: 'list',
        project,
        limit,
        holdings: holdingsOf(terminal === undefined ? registry.all : [registry.find(terminal)]),
        onlyHeld: terminal !== undefined,
      }),
    'history/usage': ({ environment, cwd, agent, ...question }) =>
      reader.ask(homesOf(agents(), registry.all, { environment, cwd, agent }), {
        kind: 'usage',
        ...question,
      }),
  } satisfies Partial<Handlers>;
}
