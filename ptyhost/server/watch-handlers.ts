import type { Registry } from '../terminals/registry';
import type { Saves } from '../terminals/saves';
import type { Terminal } from '../terminals/terminal';
import type { Client, Handlers } from './connection';

/** Listing terminals, and following what happens to them. */
export function watchHandlers(registry: Registry, saves: Saves, { emit, gone }: Client) {
  const listeners = {
    changed: (terminal: Terminal) => emit('terminal/changed', terminal.info),
    removed: (id: string) => emit('terminal/removed', { id }),
    layoutRestored: (workspace: string) => emit('layout/restored', { workspace }),
    arose: () => emit('host/problem', {}),
  };
  const subscribe = (how: 'on' | 'off') => {
    registry.events[how]('changed', listeners.changed)[how]('removed', listeners.removed);
    saves.events[how]('layoutRestored', listeners.layoutRestored);
    registry.problems.events[how]('arose', listeners.arose);
  };
  gone.addEventListener('abort', () => subscribe('off'));

  async function list(all = false) {
    await registry.foregrounds.refreshStale();
    return registry.all.filter(({ record }) => all || record.collection === 'active').map(({ info }) => info);
  }

  return {
    'terminal/list': ({ all }) => list(all),
    'terminal/watch': ({ all }) => {
      subscribe('off');
      subscribe('on');
      return list(all);
    },
  } satisfies Partial<Handlers>;
}
