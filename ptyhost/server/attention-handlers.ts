import type { Attention } from '../attention/attention';
import type { WatchEvent } from '../protocol/attention-messages';
import type { Registry } from '../terminals/registry';
import type { Client, Handlers } from './connection';

export function attentionHandlers(registry: Registry, attention: Attention, { emit, gone }: Client) {
  const forward = (event: WatchEvent) => emit('attention/event', event);
  gone.addEventListener('abort', () => {
    attention.events.off('event', forward);
    attention.setPresence(emit, undefined);
  });

  return {
    'attention/watch': () => {
      attention.events.off('event', forward).on('event', forward);
      return null;
    },
    'attention/presence': (presence) => {
      attention.setPresence(emit, presence);
      return null;
    },
    'attention/recap': ({ terminal, markSeen }) => {
      const active = () => registry.all.filter(({ record }) => record.collection === 'active');
      const recaps = attention.recaps(terminal === undefined ? active() : [registry.find(terminal)]);
      if (markSeen) for (const { id } of recaps) attention.see(id);
      return recaps;
    },
  } satisfies Partial<Handlers>;
}
