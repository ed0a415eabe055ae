import type { Command } from 'commander';
import { wakeTerminal } from '../client/wake';
import { BYPASS_FLAG, type BypassOption, mayBypass } from './conversation';
import { FRESH_HELP, type JsonOption, locate, print, terminalVerb } from './verb';

export function addWake(program: Command): void {
  terminalVerb(program, 'wake', 'start a sleeping terminal again')
    .option('--fresh', FRESH_HELP)
    .option('--shell', 'start your shell, and not its agent or the command that it was made with')
    .option(...BYPASS_FLAG)
    .action(
      async (
        reference: string,
        options: JsonOption & BypassOption & { fresh?: boolean; shell?: boolean },
      ) => {
        const { link, id, terminal } = await locate(reference);
        const { fresh, shell: asShell } = options;
        const allowBypass = await mayBypass(options, fresh || asShell ? [] : (terminal.resume?.bypass ?? []));
        print(options, await wakeTerminal(link, id, { fresh, asShell, allowBypass }));
      },
    );
}
