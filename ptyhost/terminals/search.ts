import { setImmediate as nextTurn } from 'node:timers/promises';
import { HoldfastError } from '../protocol/errors';
import type { SearchMatch } from '../protocol/glance-messages';
import type { Params, Result } from '../protocol/messages';
import { searchableTextOf } from './last-screen';
import { compilePattern, withinTimeLimit } from './patterns';
import type { Terminal } from './terminal';

const DEFAULT_LIMIT = 200;
const MAX_SHOWN_CHARACTERS = 300;
const LEAD_CHARACTERS = 60;

type Found = Omit<SearchMatch, 'id' | 'name'>;

const escapePattern = (text: string) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
const hasCapital = (pattern: string) => /\p{Lu}/u.test(pattern.replace(/\\./g, ''));
const cut = (line: string) => line.slice(0, MAX_SHOWN_CHARACTERS).trimEnd();

/** The first match of each line, for the last `limit` lines that have one. */
function findIn(text: string, pattern: RegExp, limit: number, context: number): Found[] {
  // Most terminals have no match at all, and one pass says so.
  if (!pattern.test(text)) return [];
  const lines = text.split('\n');
  const found: Found[] = [];
  for (let index = lines.length - 1; index >= 0 && found.length < limit; index--) {
    const line = lines[index] as string;
    const match = line && pattern.exec(line);
    if (!match) continue;
    const from = line.length > MAX_SHOWN_CHARACTERS ? Math.max(0, match.index - LEAD_CHARACTERS) : 0;
    found.push({
      line: index + 1,
      text: cut(line.slice(from)),
      start: match.index - from,
      end: Math.min(match.index + match[0].length - from, MAX_SHOWN_CHARACTERS),
      before: lines.slice(Math.max(0, index - context), index).map(cut),
      after: lines.slice(index + 1, index + 1 + context).map(cut),
    });
  }
  return found;
}

/** One terminal in each turn of the event loop, so that keystrokes get through. */
export async function search(
  terminals: Terminal[],
  query: Params<'terminal/search'>,
  signal: AbortSignal,
): Promise<Result<'terminal/search'>> {
  const { literal, context = 0, limit = DEFAULT_LIMIT } = query;
  const source = literal ? escapePattern(query.pattern) : query.pattern;
  const pattern = compilePattern(source, hasCapital(source) ? 'm' : 'mi');
  const byTerminal: SearchMatch[][] = [];
  for (const terminal of terminals) {
    const text = searchableTextOf(terminal);
    const found = withinTimeLimit(() => findIn(text, pattern, limit + 1, context));
    if (found.length > 0)
      byTerminal.push(found.map((match) => ({ id: terminal.id, name: terminal.name, ...match })));
    await nextTurn();
    if (signal.aborted) throw new HoldfastError('Superseded', 'A later search took over.');
  }

  const count = (each: number) => byTerminal.reduce((sum, { length }) => sum + Math.min(length, each), 0);
  let share = 1;
  while (share < limit && count(share + 1) <= limit) share++;
  const matches = byTerminal.flatMap((found) => found.slice(0, share).reverse()).slice(0, limit);
  return { matches, truncated: matches.length < count(Infinity) };
}
