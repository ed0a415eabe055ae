import { randomBytes } from 'node:crypto';
import { isError } from '../protocol/errors';
import type { Params } from '../protocol/messages';
import type { Environment, TerminalInfo } from '../protocol/terminal';
import { readCurrent } from '../system/current';
import { startDaemon } from '../system/daemon';
import { launchContext } from '../system/machine';
import type { Link } from './link';

/** A new keeper can leave before it is used only if its host dies, so a few tries are enough. */
const MAX_KEEPER_STARTS = 5;

export type NewTerminal = Omit<Params<'terminal/create'>, 'id' | 'context'> & { id?: string };

export function newTerminalId(): string {
  return randomBytes(5).toString('hex');
}

export function ownEnvironment(): Environment {
  return { ...process.env } as Environment;
}

export function createTerminal(link: Link, terminal: NewTerminal): Promise<TerminalInfo> {
  const id = terminal.id ?? newTerminalId();
  return withKeeper(link, (context) => link.request('terminal/create', { ...terminal, id, context }));
}

/** Only the caller can start a keeper whose children inherit the caller's groups, limits and login. */
export async function withKeeper<T>(link: Link, request: (context: string) => Promise<T>): Promise<T> {
  await link.session();
  const context = launchContext(readCurrent(link.folder)?.directory ?? '');
  for (let starts = 0; ; starts++) {
    try {
      return await request(context);
    } catch (error) {
      if (!isError(error, 'KeeperNeeded') || starts === MAX_KEEPER_STARTS) throw error;
      await startDaemon(link.folder, 'keeper', ['--context', context]);
    }
  }
}
