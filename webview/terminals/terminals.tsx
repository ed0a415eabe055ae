import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Card, MachineState } from '../../extension/overview/messages';
import { Empty, Filter, Icon } from '../controls';
import { matches } from '../format';
import { act } from '../notices';
import { TerminalCard } from './card';
import { byProject, type Desk, machineName, STATUSES } from './desk';
import { cardAround, focusAnswer, navigate } from './navigation';
import { Callers, Counts } from './summary';

const MIN_CARD_PIXELS = 330;

function useColumns(): number {
  const count = () => Math.max(1, Math.floor(window.innerWidth / MIN_CARD_PIXELS));
  const [columns, setColumns] = useState(count);
  useLayoutEffect(() => {
    const update = () => setColumns(count());
    window.addEventListener('resize', update);
    return () => window.removeEventListener('resize', update);
  }, []);
  return columns;
}

function MachineHeading({ name, reach, cause }: MachineState) {
  return (
    <div class="machine">
      <Icon name={name ? 'remote' : 'vm'} />
      <h2>{machineName(name)}</h2>
      {reach === 'connecting' && <p class="muted">Connecting…</p>}
      {reach === 'unreachable' && (
        <p data-status="error">
          <Icon name="debug-disconnect" /> <strong>Unreachable.</strong> {cause}
        </p>
      )}
    </div>
  );
}

function NothingRuns() {
  return (
    <Empty icon="terminal" title="Nothing is running">
      <p>Terminals from all your projects appear here, and keep running when you close the editor.</p>
      <button type="button" class="button primary" onClick={() => act('newTerminal', {})}>
        New Terminal
      </button>
    </Empty>
  );
}

const wordsOf = ({ name, project, machine, branch, agent, step, status }: Card) => [
  ...[name, project.name, machine, branch, agent, step],
  STATUSES[status].label,
];

export function Terminals({ desk: { machines, cards } }: { desk: Desk }) {
  const [filter, setFilter] = useState('');
  const [focused, setFocused] = useState<string>();
  const columns = useColumns();
  const shown = filter ? cards.filter((card) => matches(filter, wordsOf(card))) : cards;
  const groups = machines.map((machine) => ({
    machine,
    projects: byProject(shown.filter((card) => card.machine === machine.name)),
  }));
  const order = groups.flatMap(({ projects }) =>
    projects.flatMap(({ cards }) => cards.map(({ key }) => key)),
  );

  // When the focused card goes, its place falls to its neighbour.
  const place = useRef(0);
  const isGone = focused !== undefined && !order.includes(focused);
  if (focused && !isGone) place.current = order.indexOf(focused);
  const current = order[Math.min(place.current, order.length - 1)];
  useLayoutEffect(() => {
    if (isGone && current && document.hasFocus() && document.activeElement === document.body)
      document.getElementById(current)?.focus();
  }, [isGone, focused]);

  const hasHeadings = machines.length > 1 || machines[0]?.reach === 'unreachable';
  if (cards.length === 0 && !hasHeadings) return <NothingRuns />;
  const reached = cards.filter((card) =>
    machines.some((it) => it.name === card.machine && it.reach !== 'unreachable'),
  );

  function pick(key: string) {
    setFilter('');
    requestAnimationFrame(() => focusAnswer(key));
  }

  return (
    <>
      <div class="toolbar">
        <Callers cards={reached} onPick={pick} />
        <Counts cards={reached} />
        <Filter label="Filter terminals" value={filter} onChange={setFilter} />
      </div>
      <section
        class="scroller"
        aria-label="Terminals. Arrow keys move between them, and Enter goes to one."
        style={{ '--columns': columns }}
        onKeyDown={navigate}
        onFocusIn={(event) => setFocused(cardAround(event)?.id)}
      >
        {groups.map(({ machine, projects }) => (
          <div key={machine.name} class="projects">
            {hasHeadings && <MachineHeading {...machine} />}
            {projects.length === 0 && machine.reach === 'reached' && (
              <p class="none muted">{filter ? 'No terminal matches.' : 'Nothing is running.'}</p>
            )}
            {projects.map(({ project, cards }) => (
              <div
                key={`${project.isCurrent} ${project.path}`}
                class="project"
                style={{ '--span': Math.min(cards.length, columns) }}
              >
                <div class="heading">
                  <h2 class="cut">{project.name}</h2>
                  <span class="cut muted">{project.isCurrent ? 'this window' : project.path}</span>
                </div>
                {cards.map((card) => (
                  <TerminalCard
                    key={card.key}
                    card={card}
                    isCurrent={card.key === current}
                    isReached={machine.reach !== 'unreachable'}
                  />
                ))}
              </div>
            ))}
          </div>
        ))}
      </section>
    </>
  );
}
