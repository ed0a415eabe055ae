import type { Command } from 'commander';
import { type JsonOption, openLink, print, terminalVerb } from './verb';

export function addRead(program: Command): void {
  terminalVerb(program, 'read', "print a terminal's screen as plain text")
    .option('--scrollback', 'include the lines above the screen')
    .action(async (terminal: string, options: JsonOption & { scrollback?: boolean }) => {
      const result = await (await openLink()).request('terminal/read', {
        terminal,
        scrollback: options.scrollback,
      });
      print(options, result, result.text);
    });
}
