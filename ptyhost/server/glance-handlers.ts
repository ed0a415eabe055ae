import { Previews } from '../terminals/previews';
import type { Registry } from '../terminals/registry';
import { search } from '../terminals/search';
import type { Client, Handlers } from './connection';

export function glanceHandlers(registry: Registry, { emit, gone }: Client) {
  const previews = new Previews(registry, emit);
  let searching = new AbortController();
  gone.addEventListener('abort', () => {
    previews.watch([]);
    searching.abort();
  });

  return {
    // A search box asks again with each key, so a client's new search ends its last.
    'terminal/search': (query) => {
      searching.abort();
      searching = new AbortController();
      const { terminal } = query;
      const kept = () => registry.all.filter(({ record }) => record.collection !== 'trashed');
      return search(terminal === undefined ? kept() : [registry.find(terminal)], query, searching.signal);
    },
    'preview/watch': ({ terminals }) => {
      previews.watch(terminals);
      return null;
    },
  } satisfies Partial<Handlers>;
}
