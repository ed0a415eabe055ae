import type { Card, MachineState, Status } from '../../extension/overview/messages';

export interface Desk {
  machines: MachineState[];
  cards: Card[];
}

export const STATUSES: Record<Status, { label: string; icon: string }> = {
  waiting: { label: 'Waiting', icon: 'bell-dot' },
  error: { label: 'Error', icon: 'error' },
  done: { label: 'Done', icon: 'pass' },
  working: { label: 'Working', icon: 'sync' },
  running: { label: 'Running', icon: 'play-circle' },
  idle: { label: 'Idle', icon: 'circle-large' },
  failed: { label: 'Failed', icon: 'error' },
  sleeping: { label: 'Sleeping', icon: 'debug-pause' },
};

export const needsUser = ({ status }: Card) => status === 'waiting' || status === 'error';
export const machineName = (name: string) => name || 'This machine';

/** This window's project first. No status changes the order, so a card stays put while it is being answered. */
export function byProject(cards: Card[]): { project: Card['project']; cards: Card[] }[] {
  const projects = new Map<string, { project: Card['project']; cards: Card[] }>();
  for (const card of cards.toSorted((a, b) => +b.isRunning - +a.isRunning || a.createdAt - b.createdAt)) {
    const key = `${card.project.isCurrent} ${card.project.path}`;
    const group = projects.get(key) ?? { project: card.project, cards: [] };
    group.cards.push(card);
    projects.set(key, group);
  }
  return [...projects.values()].sort(
    ({ project: a }, { project: b }) =>
      +b.isCurrent - +a.isCurrent || a.name.localeCompare(b.name) || a.path.localeCompare(b.path),
  );
}
