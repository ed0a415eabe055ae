import type { Command } from 'commander';
import { type JsonOption, locate, print, terminalVerb } from './verb';

export function addSleep(program: Command): void {
  terminalVerb(program, 'sleep', "end a terminal's process and keep its record").action(
    async (reference: string, options: JsonOption) => {
      const { link, id } = await locate(reference);
      print(options, await link.request('terminal/sleep', { terminal: id }));
    },
  );
}
