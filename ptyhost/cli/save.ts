import type { Command } from 'commander';
import { table } from './table';
import { counted, type JsonOption, openLink, print, verb } from './verb';

export function addSave(program: Command): void {
  verb(program, 'save', 'store every screen now, and remember the open terminals and their layouts')
    .argument('[name]', 'a name to restore them by')
    .option('--list', 'list the saves')
    .option('--delete', 'remove the save of that name')
    .action(
      async (
        name: string | undefined,
        options: JsonOption & { list?: boolean; delete?: boolean },
        command: Command,
      ) => {
        const link = await openLink();
        if (options.list) {
          const saves = await link.request('saves/list', {});
          const rows = saves.map((save) => [
            save.name ?? '(no name)',
            String(save.terminals),
            new Date(save.savedAt).toLocaleString(),
          ]);
          print(options, saves, table(['NAME', 'TERMINALS', 'SAVED'], rows));
        } else if (options.delete) {
          await link.request('saves/delete', {
            name: name ?? command.error('error: name the save to delete'),
          });
          print(options, { name });
        } else {
          const save = await link.request('saves/save', { name });
          print(options, save, `Saved ${counted(save.terminals, 'terminal')}.`);
        }
      },
    );
}
