import type { Command } from 'commander';
import { ID_HELP, type JsonOption, openLink, print, verb } from './verb';

export function addRead(program: Command): void {
  verb(program, 'read', "print a terminal's screen as plain text")
    .argument('<id>', ID_HELP)
    .option('--scrollback', 'include the lines above the screen')
    .action(async (terminal: string, options: JsonOption & { scrollback?: boolean }) => {
      const result = await (await openLink()).request('terminal/read', {
        terminal,
        scrollback: options.scrollback,
      });
      print(options, result, result.text);
    });
}
