import { useEffect, useState } from 'preact/hooks';
import type { Card } from '../../extension/overview/messages';
import { listen } from '../extension';
import { act, announce } from '../notices';
import { type Desk, needsUser } from './desk';

/** Undefined until the extension has first told of it. */
export function useDesk(): Desk | undefined {
  const [desk, setDesk] = useState<Desk>();
  useEffect(() => {
    const cards = new Map<string, Card>();
    listen('desk', ({ isWhole, machines, changed, removed }) => {
      const callers = changed.filter(
        (card) => needsUser(card) && cards.get(card.key)?.status !== card.status,
      );
      if (isWhole) cards.clear();
      else if (callers.length > 0) announce(callers.map(({ name }) => `${name} needs you.`).join(' '));
      for (const key of removed) cards.delete(key);
      for (const card of changed) cards.set(card.key, card);
      setDesk({ machines, cards: [...cards.values()] });
    });
    const report = () => act('shown', { isShown: !document.hidden });
    document.addEventListener('visibilitychange', report);
    void report();
  }, []);
  return desk;
}
