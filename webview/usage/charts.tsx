import { compact, exact } from '../format';
import { ceilingOf } from './totals';

export interface Bar {
  name: string;
  /** Tells apart two of one name. */
  detail?: string;
  value: number;
}

interface Props {
  title: string;
  /** What a bar stands for, and what it counts. */
  heads: [string, string];
  bars: Bar[];
}

const percent = (part: number, whole: number) => `${whole && (100 * part) / whole}%`;

function Table({ title, heads, bars }: Props) {
  const most = Math.max(...bars.map(({ value }) => value));
  return (
    <table aria-label={title}>
      <thead>
        <tr>
          <th scope="col">{heads[0]}</th>
          <th scope="col">{heads[1]}</th>
        </tr>
      </thead>
      <tbody>
        {bars.map(({ name, detail, value }) => (
          <tr key={detail ?? name}>
            <th scope="row">
              <div class="cut">
                {name} <span class="muted">{detail}</span>
              </div>
              <div class="bar" style={{ width: percent(value, most) }} />
            </th>
            <td>{exact(value)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** A table with a bar in each row, so it is its own text equivalent. */
export function Ranking(props: Props) {
  return (
    <section class="chart">
      <h2>{props.title}</h2>
      <Table {...props} />
    </section>
  );
}

export function Timeline(props: Props) {
  const { title, heads, bars } = props;
  const peak = bars.reduce((most, bar) => (bar.value > most.value ? bar : most));
  const top = ceilingOf(peak.value);
  const description = `${heads[1]} by day. The most was ${exact(peak.value)}, on ${peak.name}.`;
  return (
    <section class="chart wide">
      <h2>{title}</h2>
      <div class="timeline" role="img" aria-label={description}>
        <div class="scale muted">
          {[top, top / 2, 0].map((value) => (
            <span key={value}>{compact(value)}</span>
          ))}
        </div>
        <div class="columns">
          {bars.map(({ name, value }) => (
            <div key={name} title={`${name}: ${exact(value)}`}>
              {value > 0 && <div class="bar" style={{ height: percent(value, top) }} />}
            </div>
          ))}
        </div>
        <div class="days muted">
          {[0, bars.length >> 1, -1].map((index) => (
            <span key={index}>{bars.at(index)?.name}</span>
          ))}
        </div>
      </div>
      <details>
        <summary>Show as a table</summary>
        <Table {...props} bars={bars.filter(({ value }) => value > 0)} />
      </details>
    </section>
  );
}
