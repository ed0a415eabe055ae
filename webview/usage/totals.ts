import type { Usage, UsageGroup, UsageRow } from '../../ptyhost/protocol/history-messages';

export type Measure = keyof Usage;

/** The last `count` days in local time, as 2026-03-31, with today last. */
export function lastDays(count: number, today = new Date()): string[] {
  return Array.from({ length: count }, (_, index) => {
    const day = Date.UTC(today.getFullYear(), today.getMonth(), today.getDate() - (count - 1 - index));
    return new Date(day).toISOString().slice(0, 10);
  });
}

export const sum = (rows: UsageRow[], measure: Measure) => rows.reduce((all, row) => all + row[measure], 0);

/** The largest first. Rows that do not know their group count under an empty name. */
export function totalsBy(rows: UsageRow[], group: UsageGroup, measure: Measure): Map<string, number> {
  const totals = new Map<string, number>();
  for (const row of rows) totals.set(row[group] ?? '', (totals.get(row[group] ?? '') ?? 0) + row[measure]);
  return new Map([...totals].sort(([, a], [, b]) => b - a));
}

/** A round number at or just above `value`, for the top of an axis. */
export function ceilingOf(value: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return ([2, 4, 6, 8].find((step) => step * unit >= value) ?? 10) * unit;
}
