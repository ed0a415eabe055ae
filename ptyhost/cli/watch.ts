import type { Command } from 'commander';
import type { WatchEvent } from '../protocol/attention-messages';
import { openLink, verb } from './verb';

export function addWatch(program: Command): void {
  verb(program, 'watch', 'print what happens, one JSON event a line, until interrupted')
    .argument('[id]', 'only in this terminal')
    .action(async (reference: string | undefined) => {
      const link = await openLink();
      const only = reference && (await link.request('terminal/find', { terminal: reference })).id;
      const print = (event: WatchEvent) => {
        if (!only || event.id === only) process.stdout.write(`${JSON.stringify(event)}\n`);
      };
      for (let session = await link.session(); ; session = await link.sessionAfter(session)) {
        session.on('attention/event', print);
        await link.request('attention/watch', {});
      }
    });
}
