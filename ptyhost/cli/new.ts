import { resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { createTerminal, ownEnvironment } from '../client/create';
import type { Program, Size } from '../protocol/terminal';
import { userShell } from '../system/shell';
import { type JsonOption, openLink, print, verb } from './verb';

interface Options extends JsonOption {
  name?: string;
  cwd?: string;
  size: Size;
}

function parseSize(text: string): Size {
  const [, columns, rows] = /^(\d+)x(\d+)$/i.exec(text) ?? [];
  if (!columns) throw new InvalidArgumentError('Give columns and rows, such as 120x30.');
  return { columns: Number(columns), rows: Number(rows) };
}

export function addNew(program: Command): void {
  verb(program, 'new', 'start a terminal, unattached, and print its id')
    .argument('[command...]', 'what to run, after --; your shell by default')
    .option('--name <name>', 'a name to use in place of the id')
    .option('--cwd <folder>', 'where to start (default: here)')
    .option('--size <size>', 'columns and rows (default: 120x30)', parseSize)
    .passThroughOptions()
    .action(async ([file, ...args]: string[], options: Options) => {
      const { name, cwd = '.', size = { columns: 120, rows: 30 } } = options;
      const program: Program =
        file === undefined
          ? { kind: 'shell', file: userShell(process.env), args }
          : { kind: 'command', file, args };
      const environment = ownEnvironment();
      const terminal = await createTerminal(await openLink(), {
        name,
        cwd: resolve(cwd),
        size,
        program,
        environment,
      });
      print(options, terminal, terminal.id);
    });
}
