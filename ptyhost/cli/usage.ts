import type { Command } from 'commander';
import type { Usage, UsageGroup, UsageRow } from '../protocol/history-messages';
import { type ScopeOptions, scopedVerb, scopeOf } from './history-scope';
import { table } from './table';
import { openLink, print, warn } from './verb';

interface Options extends ScopeOptions {
  by: string;
  since?: string;
  until?: string;
}

const COUNTS: Record<string, keyof Usage> = {
  REQUESTS: 'requests',
  INPUT: 'input',
  OUTPUT: 'output',
  'CACHE READ': 'cacheRead',
  'CACHE WRITE': 'cacheWrite',
  TOTAL: 'total',
};

/** A `TZ` such as `JST-9` has no IANA name. Those under `Etc` have their sign reversed. */
function ownTimeZone(): string {
  const name: string | undefined = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (name && name !== 'Etc/Unknown') return name;
  const hours = Math.round(new Date().getTimezoneOffset() / 60);
  return `Etc/GMT${hours < 0 ? '-' : '+'}${Math.abs(hours)}`;
}

function describe(by: UsageGroup[], rows: UsageRow[], total: Usage): string {
  if (rows.length === 0) return 'No tokens were used.';
  const figure = (count: number) => count.toLocaleString('en');
  const figures = (usage: Usage) =>
    Object.entries(COUNTS).map(([heading, name]) =>
      figure(usage[name]).padStart(Math.max(heading.length, figure(total[name]).length)),
    );
  return table(
    [...by.map((group) => group.toUpperCase()), ...Object.keys(COUNTS)],
    [
      ...rows.map((row) => [...by.map((group) => row[group] ?? '-'), ...figures(row)]),
      [...by.map((_, column) => (column === 0 ? 'Total' : '')), ...figures(total)],
    ],
  );
}

export function addUsage(program: Command): void {
  scopedVerb(program, 'usage', 'total the tokens that agents have used')
    .option('--by <groups>', 'any of day, model, project and agent, with commas', 'day,model,project')
    .option('--since <day>', 'from this day on, such as 2026-03-31')
    .option('--until <day>', 'up to and including this day')
    .action(async (options: Options) => {
      const { since, until } = options;
      const by = options.by.split(',').map((group) => group.trim()) as UsageGroup[];
      const query = { ...scopeOf(options), by, since, until, timeZone: ownTimeZone() };
      const { rows, total, problems } = await (await openLink()).request('history/usage', query);
      print(options, { rows, total }, describe(by, rows, total));
      problems.forEach(warn);
    });
}
