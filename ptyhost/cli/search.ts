import { type Command, InvalidArgumentError } from 'commander';
import type { SearchMatch } from '../protocol/glance-messages';
import { inert } from '../protocol/text';
import { type JsonOption, openLink, print, verb, warn } from './verb';

interface Options extends JsonOption {
  fixed?: boolean;
  in?: string;
  context?: number;
  limit?: number;
}

function parseCount(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number.');
}

/** As grep does: a colon after the number of a line that matches, and a dash after one that is context. */
function describe(matches: SearchMatch[]): string {
  const blocks = [];
  for (const id of new Set(matches.map((match) => match.id))) {
    const own = matches.filter((match) => match.id === id);
    const lines = new Map<number, string>();
    for (const { line, before, after } of own) {
      for (const [index, text] of [...before, '', ...after].entries())
        lines.set(line - before.length + index, `-${text}`);
    }
    for (const { line, text } of own) lines.set(line, `:${text}`);
    const numbered = [...lines].map(([line, text]) => `${String(line).padStart(6)}${text}`);
    blocks.push([`${own[0]?.name} (${id})`, ...numbered].map(inert).join('\n'));
  }
  return blocks.join('\n\n');
}

export function addSearch(program: Command): void {
  verb(program, 'search', 'search the scrollback of running terminals and the saved text of sleeping ones')
    .argument('<pattern>', 'a regular expression; case counts only if it has a capital letter')
    .option('-F, --fixed', 'take the pattern as plain text')
    .option('--in <id>', 'only in this terminal')
    .option('-C, --context <lines>', 'lines to show around each match (default: 1)', parseCount)
    .option('--limit <count>', 'the most matches to show (default: 200)', parseCount)
    .action(async (pattern: string, options: Options) => {
      const { fixed: literal, in: terminal, context = 1, limit } = options;
      const query = { pattern, literal, terminal, context, limit };
      const { matches, truncated } = await (await openLink()).request('terminal/search', query);
      print(options, matches, describe(matches));
      if (truncated) warn('There are more matches. Raise --limit, or narrow the pattern.');
      if (matches.length === 0) process.exitCode = 1;
    });
}
