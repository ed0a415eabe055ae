import type { Command } from 'commander';
import type { ConversationInfo } from '../protocol/history-messages';
import { type ScopeOptions, scopedVerb, scopeOf } from './history-scope';
import { table } from './table';
import { openLink, print, warn } from './verb';

const TABLE_ROWS = 30;
const TITLE_LENGTH = 60;

function shortened(text: string | null): string | null {
  const characters = [...(text ?? '')];
  return characters.length > TITLE_LENGTH ? `${characters.slice(0, TITLE_LENGTH - 1).join('')}…` : text;
}

function localMinute(at: number): string {
  const shifted = new Date(at - new Date(at).getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 16).replace('T', ' ');
}

const COLUMNS: Record<string, (conversation: ConversationInfo) => string | null | undefined> = {
  'LAST REQUEST': ({ lastRequestAt }) => localMinute(lastRequestAt),
  AGENT: ({ agent }) => agent,
  ID: ({ id }) => id,
  PROVIDER: ({ provider }) => provider,
  MODEL: ({ model }) => model,
  EFFORT: ({ effort }) => effort,
  CONTEXT: ({ contextTokens }) => contextTokens?.toLocaleString('en'),
  TERMINAL: ({ terminal }) => terminal?.id,
  FOLDER: ({ folder }) => folder,
  TITLE: ({ title, recap }) => shortened(title ?? recap),
};

function describe(conversations: ConversationInfo[], total: number): string {
  if (total === 0) return 'No conversations.';
  const rows = conversations.map((row) => Object.values(COLUMNS).map((cell) => cell(row) ?? '-'));
  const more = total > rows.length ? `\nAnd ${total - rows.length} earlier. Raise --limit to see them.` : '';
  return table(Object.keys(COLUMNS), rows) + more;
}

export function addHistory(program: Command): void {
  scopedVerb(program, 'history', "list agents' conversations, also those begun outside Holdfast")
    .argument('[id]', 'only those of this terminal')
    .option('--limit <count>', `the most to show (default: ${TABLE_ROWS}, or all with --json)`, Number)
    .action(async (terminal: string | undefined, options: ScopeOptions & { limit?: number }) => {
      const { json, limit = json ? undefined : TABLE_ROWS } = options;
      const query = { ...scopeOf(options), terminal, limit };
      const { conversations, total, problems } = await (await openLink()).request('history/list', query);
      print(options, conversations, json ? '' : describe(conversations, total));
      problems.forEach(warn);
    });
}
