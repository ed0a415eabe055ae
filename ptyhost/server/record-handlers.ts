import { deleteForever, lastClosed, move } from '../terminals/collections';
import { collectGarbage } from '../terminals/gc';
import type { Registry } from '../terminals/registry';
import type { Saves } from '../terminals/saves';
import type { Handlers } from './connection';

export function recordHandlers(registry: Registry, saves: Saves) {
  return {
    'terminal/update': async ({ terminal: reference, ...changes }) => {
      const terminal = registry.find(reference);
      terminal.checkWritable();
      await terminal.update(changes);
      return terminal.info;
    },
    'terminal/close': async ({ terminal: reference }) => {
      const terminal = registry.find(reference);
      await move(terminal, 'trashed', true);
      return terminal.info;
    },
    'terminal/sleep': async ({ terminal: reference }) => {
      const terminal = registry.find(reference);
      await terminal.end('slept');
      return terminal.info;
    },
    'terminal/wake': async ({ terminal, ...wake }) =>
      (await registry.wake(registry.find(terminal), wake)).info,
    'terminal/move': async ({ terminal: reference, collection, end }) => {
      const terminal = registry.find(reference);
      await move(terminal, collection, end);
      return terminal.info;
    },
    'terminal/delete': async ({ terminal: id, end }) => {
      const terminal = registry.get(id);
      if (terminal) await deleteForever(registry, terminal, end);
      await registry.disk.flush();
      return null;
    },
    'terminal/lastClosed': ({ workspace }) => lastClosed(registry, workspace).info,
    'saves/save': ({ name }) => saves.save(name),
    'saves/list': () => saves.list(),
    'saves/delete': async ({ name }) => {
      await saves.delete(name);
      return null;
    },
    'saves/restore': ({ name, ...wake }) => saves.restore(name, wake),
    'layout/set': ({ workspace, layout }) => {
      saves.setLayout(workspace, layout);
      return null;
    },
    'layout/takeRestored': ({ workspace }) => saves.takeRestoredLayout(workspace),
    'host/gc': ({ dryRun = false }) => collectGarbage(registry, saves, dryRun),
    'host/problems': ({ all = false }) => registry.problems.take(all),
  } satisfies Partial<Handlers>;
}
