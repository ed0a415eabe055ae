import type { Command } from 'commander';
import { type JsonOption, locate, print, terminalVerb } from './verb';

export function addClose(program: Command): void {
  terminalVerb(program, 'close', "end a terminal's process and move it to the trash").action(
    async (reference: string, options: JsonOption) => {
      const { link, id } = await locate(reference);
      print(options, await link.request('terminal/close', { terminal: id }));
    },
  );
}
