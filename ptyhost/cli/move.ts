// The verbs that move a record between collections, or delete it.
import type { Command } from 'commander';
import { HoldfastError } from '../protocol/errors';
import type { Collection, TerminalInfo } from '../protocol/terminal';
import { confirm, type YesOption } from './confirm';
import { type JsonOption, locate, print, terminalVerb } from './verb';

const YES_HELP = 'end a running terminal without asking';

/** Says whether a process may be ended. */
async function mayEnd({ id, state, program }: TerminalInfo, options: YesOption): Promise<boolean> {
  if (state === 'running')
    await confirm(options, `The terminal ${id} is running ${program}, which would end.`, 'End it?');
  return state === 'running';
}

function addMovesOf(program: Command, name: string, collection: Collection): void {
  terminalVerb(program, name, `move a terminal to the ${name}`)
    .option('-y, --yes', YES_HELP)
    .action(async (reference: string, options: JsonOption & YesOption) => {
      const { link, id, terminal } = await locate(reference);
      const end = await mayEnd(terminal, options);
      print(options, await link.request('terminal/move', { terminal: id, collection, end }));
    });
  terminalVerb(program, `un${name}`, `take a terminal out of the ${name}`).action(
    async (reference: string, options: JsonOption) => {
      const { link, id, terminal } = await locate(reference, collection);
      if (terminal.collection !== collection) {
        throw new HoldfastError(
          'InvalidParams',
          `The terminal ${id} is ${terminal.collection}, not in the ${name}.`,
        );
      }
      print(options, await link.request('terminal/move', { terminal: id, collection: 'active' }));
    },
  );
}

export function addMoves(program: Command): void {
  addMovesOf(program, 'archive', 'archived');
  addMovesOf(program, 'trash', 'trashed');
  terminalVerb(program, 'delete', 'delete a terminal and all that is stored of it, for ever')
    .option('-y, --yes', YES_HELP)
    .action(async (reference: string, options: JsonOption & YesOption) => {
      const { link, id, terminal } = await locate(reference);
      await link.request('terminal/delete', { terminal: id, end: await mayEnd(terminal, options) });
      print(options, { id });
    });
}
