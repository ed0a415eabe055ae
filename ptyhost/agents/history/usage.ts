import { HoldfastError, messageOf } from '../../protocol/errors';
import type { Tokens, Usage, UsageRow } from '../../protocol/history-messages';
import { totalOf } from '../transcripts/digest';
import type { Found } from './catalog';
import type { UsageQuestion } from './jobs';
import { latestFirst } from './ledger';
import { beganIn, projectOf } from './projects';

/** Every time zone's day begins on a quarter of an hour. */
const QUARTER_MS = 15 * 60 * 1000;

const nothing = (): Usage => ({ input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0, requests: 0 });

function add(usage: Usage, request: Tokens): void {
  usage.input += request.input;
  usage.output += request.output;
  usage.cacheRead += request.cacheRead;
  usage.cacheWrite += request.cacheWrite;
  usage.total += totalOf(request);
  usage.requests++;
}

function remembering<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}

function dayFormat(timeZone: string): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat('en', { timeZone, year: 'numeric', month: '2-digit', day: '2-digit' });
  } catch (error) {
    throw new HoldfastError('InvalidParams', `${messageOf(error)}. Give a name such as Europe/Paris.`);
  }
}

function calendar(timeZone: string): (at: number) => string {
  const format = dayFormat(timeZone);
  const dayOfQuarter = remembering((quarter: number) => {
    const parts = format.formatToParts(quarter * QUARTER_MS);
    return ['year', 'month', 'day'].map((unit) => parts.find(({ type }) => type === unit)?.value).join('-');
  });
  return (at) => dayOfQuarter(Math.floor(at / QUARTER_MS));
}

export async function totalUsage(found: Found[], { by, timeZone, project, since, until }: UsageQuestion) {
  const dayOf = calendar(timeZone);
  const isInProject = await beganIn(project);
  const knownProjectOf = remembering(projectOf);
  const counted = new Set<number>();
  const rows = new Map<string, UsageRow>();
  const total = nothing();

  // A request that a fork has copied belongs to the older transcript, even where that is not asked for.
  for (const thread of found.toSorted((a, b) => a.bornAt - b.bornAt)) {
    const { folder } = thread.digest;
    const isWanted = isInProject(thread);
    const place = { agent: thread.home.agent, project: folder ? await knownProjectOf(folder) : null };
    for (const request of latestFirst(thread.ledger)) {
      if (counted.has(request.key)) continue;
      counted.add(request.key);
      const day = dayOf(request.at || thread.changedAt);
      if (!isWanted || day < (since ?? day) || day > (until ?? day)) continue;
      const groups = { day, model: request.model ?? null, ...place };
      const key = by.map((group) => groups[group]).join('\0');
      const row = rows.get(key) ?? {
        ...Object.fromEntries(by.map((group) => [group, groups[group]])),
        ...nothing(),
      };
      rows.set(key, row);
      add(row, request);
      add(total, request);
    }
  }
  const inOrder = (a: UsageRow, b: UsageRow) => (a.day ?? '').localeCompare(b.day ?? '') || b.total - a.total;
  return { rows: [...rows.values()].sort(inOrder), total };
}
