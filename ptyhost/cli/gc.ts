import type { Command } from 'commander';
import { inert } from '../protocol/text';
import { type JsonOption, openLink, print, verb } from './verb';

export function addGc(program: Command): void {
  verb(
    program,
    'gc',
    'empty the trash of what is old, trash long-forgotten terminals, and remove unused builds',
  )
    .option('--dry-run', 'only say what would happen')
    .action(async (options: JsonOption & { dryRun?: boolean }) => {
      const result = await (await openLink()).request('host/gc', { dryRun: options.dryRun });
      const [deleted, trashed] = options.dryRun ? ['Would delete', 'Would trash'] : ['Deleted', 'Trashed'];
      const lines = [
        ...result.deleted.map(({ id, name }) => `${deleted} ${name} (${id})`),
        ...result.trashed.map(({ id, name }) => `${trashed} ${name} (${id})`),
        ...result.builds.map((build) => `${deleted} the unused build ${build}`),
      ];
      print(options, result, lines.map(inert).join('\n') || 'Nothing is due.');
    });
}
