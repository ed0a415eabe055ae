import type { Command } from 'commander';
import { ID_HELP, type JsonOption, openLink, print, verb } from './verb';

export function addClose(program: Command): void {
  verb(program, 'close', "end a terminal's process and move it to the trash")
    .argument('<id>', ID_HELP)
    .action(async (reference: string, options: JsonOption) => {
      const link = await openLink();
      // By id, because a repeat of the request after a host's death must not find the next terminal of that name.
      const { id } = await link.request('terminal/find', { terminal: reference });
      print(options, await link.request('terminal/close', { terminal: id }));
    });
}
