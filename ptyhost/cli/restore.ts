import type { Command } from 'commander';
import { restoreTerminals } from '../client/wake';
import { inert } from '../protocol/text';
import { BYPASS_FLAG, type BypassOption, mayBypass } from './conversation';
import { counted, FRESH_HELP, type JsonOption, openLink, print, verb, warn } from './verb';

export function addRestore(program: Command): void {
  verb(
    program,
    'restore',
    'start the terminals that were lost, or those of a save, and bring back its layouts',
  )
    .argument('[name]', 'the name of a save')
    .option('--fresh', FRESH_HELP)
    .option(...BYPASS_FLAG)
    .action(async (name: string | undefined, options: JsonOption & BypassOption & { fresh?: boolean }) => {
      const { fresh } = options;
      const link = await openLink();
      const terminals = fresh ? [] : await link.request('terminal/list', {});
      const flags = terminals.flatMap(({ resume, ending }) =>
        resume && ['lost', 'exited'].includes(ending?.reason ?? '') ? resume.bypass : [],
      );
      const result = await restoreTerminals(link, name, {
        fresh,
        allowBypass: await mayBypass(options, flags),
      });
      const lines = [
        `Restored ${counted(result.started.length, 'terminal')}.`,
        ...result.skipped.map(({ id, name, cause }) => inert(`Left ${name} (${id}) asleep: ${cause}.`)),
      ];
      print(options, result, lines.join('\n'));
      for (const { id, name, cause } of result.failed) warn(`Cannot restore ${name} (${id}). ${cause}`);
      if (result.failed.length > 0) process.exitCode = 1;
    });
}
