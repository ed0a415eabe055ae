import type { Command } from 'commander';
import { restoreTerminals } from '../client/wake';
import { inert } from '../protocol/text';
import { counted, FRESH_HELP, type JsonOption, openLink, print, verb, warn } from './verb';

export function addRestore(program: Command): void {
  verb(
    program,
    'restore',
    'start the terminals that were lost, or those of a save, and bring back its layouts',
  )
    .argument('[name]', 'the name of a save')
    .option('--fresh', FRESH_HELP)
    .action(async (name: string | undefined, options: JsonOption & { fresh?: boolean }) => {
      const result = await restoreTerminals(await openLink(), name, { fresh: options.fresh });
      const lines = [
        `Restored ${counted(result.started.length, 'terminal')}.`,
        ...result.skipped.map(({ id, name, cause }) => inert(`Left ${name} (${id}) asleep: ${cause}.`)),
      ];
      print(options, result, lines.join('\n'));
      for (const { id, name, cause } of result.failed) warn(`Cannot restore ${name} (${id}). ${cause}`);
      if (result.failed.length > 0) process.exitCode = 1;
    });
}
