import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { connect, reconnect } from '../client/connect';
import { RELAY_MARK, type RelayGreeting } from '../client/ssh-route';
import { openLink } from './verb';

/** The far end of `--ssh`. It greets the host itself, so the secret never leaves this machine. */
export function addRelay(program: Command): void {
  program
    .command('relay', { hidden: true })
    .option('--again', 'a link was lost, which is no reason to start anything after holdfast stop')
    .action(async ({ again }: { again?: boolean }) => {
      const { folder } = await openLink();
      const session = await (again ? reconnect : connect)(folder);
      const greeting: RelayGreeting = { host: session.host, environment: session.environment };
      process.stdout.write(`${RELAY_MARK}${JSON.stringify(greeting)}\n`);
      const socket = session.surrender();
      process.stdin.pipe(socket);
      await Promise.allSettled([pipeline(socket, process.stdout, { end: false })]);
    });
}
