import type { Card, Status } from '../../extension/overview/messages';
import { Icon } from '../controls';
import { exact } from '../format';
import { needsUser, STATUSES } from './desk';

export function Counts({ cards }: { cards: Card[] }) {
  const counts = Object.entries(STATUSES).flatMap(([status, { label }]) => {
    const count = cards.filter((card) => card.status === (status as Status)).length;
    return count > 0 ? `${exact(count)} ${label.toLowerCase()}` : [];
  });
  return <p class="counts cut muted">{counts.join(' · ')}</p>;
}

/** The longest wait first. It keeps its height when it is empty, so the cards below never jump. */
export function Callers({ cards, onPick }: { cards: Card[]; onPick(key: string): void }) {
  const callers = cards.filter(needsUser).sort((a, b) => (a.since ?? 0) - (b.since ?? 0));
  return (
    <nav class="callers" aria-label="Terminals that need you">
      {callers.length === 0 ? (
        <p data-status="done">
          <Icon name="check" /> Nothing needs you
        </p>
      ) : (
        <strong>{callers.length === 1 ? '1 needs you' : `${callers.length} need you`}</strong>
      )}
      {callers.map(({ key, name, status, step, project }) => (
        <button type="button" key={key} data-status={status} title={step ?? ''} onClick={() => onPick(key)}>
          <Icon name={STATUSES[status].icon} />
          <span class="cut">{name}</span>
          <span class="cut">{project.name}</span>
        </button>
      ))}
    </nav>
  );
}
