import type { Command } from 'commander';
import { wakeTerminal } from '../client/wake';
import { type JsonOption, openLink, print, verb } from './verb';

export function addReopen(program: Command): void {
  verb(
    program,
    'reopen',
    'bring back the terminal that was closed last, as a shell, and print its id',
  ).action(async (options: JsonOption) => {
    const link = await openLink();
    const { id } = await link.request('terminal/lastClosed', {});
    await link.request('terminal/move', { terminal: id, collection: 'active' });
    print(options, await wakeTerminal(link, id, { asShell: true }), id);
  });
}
