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

function describe(terminals: TerminalInfo[]): string {
  if (terminals.length === 0) return 'No terminals. Start one with: holdfast new';
  return table(
    ['ID', 'NAME', 'STATE', 'PID', 'VIEWERS', 'FOLDER'],
    terminals.map((terminal) => {
      const { id, name, pid, viewers, cwd } = terminal;
      return [id, name, stateOf(terminal), String(pid ?? '-'), String(viewers), cwd];
    }),
  );
}

export function addLs(program: Command): void {
  verb(program, 'ls', 'list terminals')
    .option('-a, --all', 'include archived and trashed ones')
    .action(async (options: JsonOption & { all?: boolean }) => {
      const terminals = await (await openLink()).request('terminal/list', { all: options.all });
      print(options, terminals, options.json ? '' : describe(terminals));
    });
}
