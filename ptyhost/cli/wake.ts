import type { Command } from 'commander';
import { wakeTerminal } from '../client/wake';
import { FRESH_HELP, type JsonOption, locate, print, terminalVerb } from './verb';

export function addWake(program: Command): void {
  terminalVerb(program, 'wake', 'start a sleeping terminal again')
    .option('--fresh', FRESH_HELP)
    .option('--shell', 'start your shell, and not the command that the terminal was made with')
    .action(async (reference: string, options: JsonOption & { fresh?: boolean; shell?: boolean }) => {
      const { link, id } = await locate(reference);
      print(options, await wakeTerminal(link, id, { fresh: options.fresh, asShell: options.shell }));
    });
}
