import type { Link } from '../../client/link';
import { exitOf, sshHoldfast } from '../../client/ssh';
import { wakeTerminal } from '../../client/wake';
import { HoldfastError } from '../../protocol/errors';
import type { Params } from '../../protocol/messages';
import type { Showing } from '../../protocol/tab-order';
import { ttySize } from '../tty-surface';

/** The tab's shell, with its integration, and the tab's environment. */
export type Caller = Pick<Params<'terminal/wake'>, 'environment' | 'shell'>;
export type Manner = Pick<Params<'terminal/wake'>, 'asShell' | 'allowBypass'>;
export type Waker = (manner: Manner) => Promise<unknown>;

export function wakerOf(link: Link, { terminal, ssh }: Showing, caller: Caller): Waker {
  if (ssh === undefined)
    return (manner) => wakeTerminal(link, terminal, { ...caller, ...manner, size: ttySize() });
  // Only a process on that machine can start a keeper there.
  return async ({ asShell }) => {
    const args = ['wake', terminal, ...(asShell ? ['--shell'] : [])];
    if ((await exitOf(sshHoldfast(ssh, [], ['ignore', 'ignore', 'inherit'], args))) !== 0)
      throw new HoldfastError('SpawnFailed', `The terminal did not wake on ${ssh}.`);
  };
}
