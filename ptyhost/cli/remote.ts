import type { Command } from 'commander';
import { installRemotely } from '../client/remote-install';
import { exitOf, NOT_INSTALLED, notInstalled, sshHoldfast } from '../client/ssh';
import { inert } from '../protocol/text';
import { type JsonOption, print, verb } from './verb';

/** These last, so they speak the protocol from here and reconnect. The rest need that machine's files and shell. */
export const RELAYED_VERBS = ['attach', 'wait', 'watch', 'send', 'read', 'ls'];

/** Runs a verb on the other machine, with this process's streams, and returns its exit code. */
export async function runRemotely(destination: string, args: string[]): Promise<number> {
  const asksQuestions = process.stdin.isTTY && process.stdout.isTTY;
  const options = ['-o', 'LogLevel=ERROR', asksQuestions ? '-t' : '-T'];
  const code = await exitOf(
    sshHoldfast(destination, options, [asksQuestions ? 'inherit' : 'ignore', 'inherit', 'inherit'], args),
  );
  if (code === NOT_INSTALLED) throw notInstalled(destination);
  return code;
}

export function addRemote(program: Command): void {
  const remote = program.command('remote').description('set up other machines for --ssh');
  verb(remote, 'install', 'put this Holdfast on a machine, or update it there')
    .argument('<host>', 'a name from your SSH config, or user@host')
    .action(async (host: string, options: JsonOption) => {
      const version = await installRemotely(host, __dirname);
      print(
        options,
        { host, version },
        inert(`Holdfast ${version} is on ${host}. Try: holdfast --ssh ${host} new`),
      );
    });
}
