// The screens of the cards that are in view. No other card costs a host anything.
import type { RefObject } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Screen } from '../../extension/overview/messages';
import { listen } from '../extension';
import { act } from '../notices';

/** Cards that only scroll past are not asked for. */
const SETTLE_MS = 100;

const watchers = new Map<Element, { key: string; show(screen: Screen): void }>();
const inView = new Set<Element>();
/** A host sends a screen once, and the next card for that terminal may need it too. */
const latest = new Map<string, Screen>();
let timer: number | undefined;

function reportSoon(): void {
  clearTimeout(timer);
  timer = setTimeout(() => {
    const keys = [...inView].flatMap((card) => watchers.get(card)?.key ?? []);
    for (const key of latest.keys()) if (!keys.includes(key)) latest.delete(key);
    void act('preview', { keys });
  }, SETTLE_MS);
}

const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting) inView.add(target);
    else inView.delete(target);
  }
  reportSoon();
});

listen('screen', ({ key, screen }) => {
  latest.set(key, screen);
  for (const watcher of watchers.values()) if (watcher.key === key) watcher.show(screen);
});

export function useScreen(key: string, card: RefObject<Element | null>): Screen | undefined {
  const [screen, show] = useState<Screen>();
  useEffect(() => {
    const element = card.current as Element;
    show(latest.get(key));
    watchers.set(element, { key, show });
    observer.observe(element);
    return () => {
      observer.unobserve(element);
      watchers.delete(element);
      if (inView.delete(element)) reportSoon();
    };
  }, [key]);
  return screen;
}
