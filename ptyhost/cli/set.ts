import type { Command } from 'commander';
import { COLORS } from '../protocol/look';
import { type JsonOption, locate, print, terminalVerb } from './verb';

export function addSet(program: Command): void {
  terminalVerb(program, 'set', "change a terminal's name, list or look; an empty value clears one")
    .option('--name <name>', 'its name')
    .option('--list <name>', 'the list that it is in')
    .option('--emoji <emoji>', 'a reaction')
    .option('--icon <codicon>', "its tab's icon, such as rocket")
    .option('--color <colour>', `its tab's colour: ${COLORS.join(', ')}`)
    .option('--note <text>', 'a note')
    .option('--link <url>', 'an issue, a card or any other web address')
    .action(async (reference: string, { json, ...values }: JsonOption, command: Command) => {
      const changes = Object.entries(values).map(([field, value]) => [field, value || null]);
      if (changes.length === 0) command.error('error: say what to change; see holdfast set --help');
      const { link, id } = await locate(reference);
      print(
        { json },
        await link.request('terminal/update', { terminal: id, ...Object.fromEntries(changes) }),
      );
    });
}
