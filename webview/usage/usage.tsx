import type { ResultOf } from '../../extension/overview/messages';
import { Awaited, Empty, IconButton, Problems, Select } from '../controls';
import { useAnswer, useChoice } from '../extension';
import { compact, exact } from '../format';
import { Ranking, Timeline } from './charts';
import { lastDays, type Measure, sum, totalsBy } from './totals';

const PERIODS = [30, 7, 90] as const;
const MEASURES = ['total', 'input', 'output', 'cacheRead', 'cacheWrite', 'requests'] as const;
const LABELS: Record<Measure, string> = {
  total: 'All tokens',
  input: 'Input',
  output: 'Output',
  cacheRead: 'Cache read',
  cacheWrite: 'Cache write',
  requests: 'Requests',
};

const dayNames = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });

function Charts({ rows, projects, days }: ResultOf<'usage'> & { days: string[] }) {
  const [measure, setMeasure] = useChoice('measure', MEASURES);
  const label = LABELS[measure];
  const daily = totalsBy(rows, 'day', measure);
  return (
    <div class="usage">
      <fieldset class="measures" aria-label="What the charts count">
        {MEASURES.map((each) => (
          <button
            type="button"
            key={each}
            aria-pressed={each === measure}
            title={exact(sum(rows, each))}
            onClick={() => setMeasure(each)}
          >
            {LABELS[each]} <strong>{compact(sum(rows, each))}</strong>
          </button>
        ))}
      </fieldset>
      <Timeline
        title="By day"
        heads={['Day', label]}
        bars={days.map((day) => ({ name: dayNames.format(new Date(day)), value: daily.get(day) ?? 0 }))}
      />
      <Ranking
        title="By model"
        heads={['Model', label]}
        bars={[...totalsBy(rows, 'model', measure)].map(([name, value]) => ({
          name: name || 'Unknown',
          value,
        }))}
      />
      <Ranking
        title="By project"
        heads={['Project', label]}
        bars={[...totalsBy(rows, 'project', measure)].map(([path, value]) => ({
          name: projects[path]?.name ?? 'Unknown',
          detail: projects[path]?.path,
          value,
        }))}
      />
    </div>
  );
}

export function Usage({ machine }: { machine: string }) {
  const [period, setPeriod] = useChoice('period', PERIODS);
  const days = lastDays(period);
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const { result, error, reload } = useAnswer('usage', { machine, since: days[0] as string, timeZone });
  return (
    <>
      <div class="toolbar">
        <p class="grows muted">From your agents’ own transcripts</p>
        <Select
          label="Period"
          value={period}
          options={PERIODS.toSorted((a, b) => a - b)}
          nameOf={(count) => `Last ${count} days`}
          onChange={setPeriod}
        />
        <IconButton icon="refresh" label="Refresh" onClick={reload} />
      </div>
      <div class="scroller">
        {result ? <Problems problems={result.problems} /> : <Awaited error={error} />}
        {result?.rows.length === 0 && <Empty icon="graph" title={`No usage in the last ${period} days`} />}
        {result && result.rows.length > 0 && <Charts {...result} days={days} />}
      </div>
    </>
  );
}
