import type { Command } from 'commander';
import type { TerminalInfo } from '../protocol/terminal';
import { table } from './table';
import { type JsonOption, openLink, print, verb } from './verb';

function stateOf({ ending, collection }: TerminalInfo): string {
  const state = !ending
    ? 'running'
    : ending.reason === 'exited'
      ? `exited ${ending.exitCode}`
      : ending.reason;
  return collection === 'active' ? state : `${state}, ${collection}`;
}

/** A column that would be empty is left out. */
const COLUMNS: Record<string, (terminal: TerminalInfo) => string | number | null | undefined> = {
  ID: ({ id }) => id,
  NAME: ({ emoji, name }) => (emoji ? `${emoji} ${name}` : name),
  STATE: stateOf,
  AGENT: ({ agent, resume }) => (agent ? `${agent.name} ${agent.state}` : resume?.agent),
  PID: ({ pid }) => pid,
  VIEWERS: ({ viewers }) => viewers,
  LIST: ({ list }) => list,
  BRANCH: ({ git }) => git?.branch,
  FOLDER: ({ cwd }) => cwd,
};

function describe(terminals: TerminalInfo[]): string {
  if (terminals.length === 0) return 'No terminals. Start one with: holdfast new';
  const columns = Object.entries(COLUMNS).filter(([, cell]) => terminals.some(cell));
  return table(
    columns.map(([heading]) => heading),
    terminals.map((terminal) => columns.map(([, cell]) => String(cell(terminal) ?? '-'))),
  );
}

export function addLs(program: Command): void {
  verb(program, 'ls', 'list terminals')
    .option('-a, --all', 'include archived and trashed ones')
    .option('--list <name>', 'only those in this list')
    .action(async (options: JsonOption & { all?: boolean; list?: string }) => {
      const all = await (await openLink()).request('terminal/list', { all: options.all });
      const terminals = all.filter(({ list }) => options.list === undefined || list === options.list);
      print(options, terminals, options.json ? '' : describe(terminals));
    });
}
