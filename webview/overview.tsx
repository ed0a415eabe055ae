import { useEffect, useState } from 'preact/hooks';
import { IconButton, Now, Select } from './controls';
import { useChoice } from './extension';
import { History } from './history/history';
import { act, Notices } from './notices';
import { machineName, needsUser } from './terminals/desk';
import { Terminals } from './terminals/terminals';
import { useDesk } from './terminals/use-desk';
import { Usage } from './usage/usage';

const TABS = ['Terminals', 'History', 'Usage'] as const;
const TAB_STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };
/** Ages are told in whole minutes. */
const TICK_MS = 20_000;

export function Overview() {
  const desk = useDesk();
  const [tab, setTab] = useChoice('tab', TABS);
  const machines = desk?.machines.map(({ name }) => name).filter(Boolean) ?? [];
  const [machine, setMachine] = useChoice('machine', ['', ...machines]);
  const [now, setNow] = useState(Date.now());
  useEffect(() => void setInterval(() => setNow(Date.now()), TICK_MS), []);
  const waiting = desk?.cards.filter(needsUser).length ?? 0;

  function onKeyDown({ key }: KeyboardEvent) {
    const step = TAB_STEPS[key];
    const next = step && TABS.at((TABS.indexOf(tab) + step) % TABS.length);
    if (!next) return;
    setTab(next);
    document.getElementById(next)?.focus();
  }

  return (
    <Now.Provider value={now}>
      <header class="top">
        <h1 class="unseen">Holdfast Overview</h1>
        <div role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
          {TABS.map((name) => (
            <button
              type="button"
              role="tab"
              key={name}
              id={name}
              aria-selected={name === tab}
              aria-controls="view"
              tabIndex={name === tab ? 0 : -1}
              onClick={() => setTab(name)}
            >
              {name}
              {name === 'Terminals' && waiting > 0 && (
                <span class="badge">
                  {waiting}
                  <span class="unseen"> need you</span>
                </span>
              )}
            </button>
          ))}
        </div>
        {tab !== 'Terminals' && machines.length > 0 && (
          <Select
            label="Machine"
            value={machine}
            options={['', ...machines]}
            nameOf={machineName}
            onChange={setMachine}
          />
        )}
        <IconButton icon="add" label="New Terminal" onClick={() => act('newTerminal', {})} />
        <IconButton icon="empty-window" label="Move into New Window" onClick={() => act('float', {})} />
      </header>
      <main>
        <div id="view" role="tabpanel" aria-labelledby={tab}>
          {desk && tab === 'Terminals' && <Terminals desk={desk} />}
          {desk && tab === 'History' && <History machine={machine} />}
          {desk && tab === 'Usage' && <Usage machine={machine} />}
        </div>
        <Notices />
      </main>
    </Now.Provider>
  );
}
