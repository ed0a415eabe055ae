import { existsSync, readdirSync } from 'node:fs';
import { findHost } from '../ptyhost/client/find';
import { Link } from '../ptyhost/client/link';
import { hasRecord, type RecordHint } from '../ptyhost/client/record-hints';
import { install } from '../ptyhost/client/stage';
import { isError } from '../ptyhost/protocol/errors';
import type { Method, Params, Result } from '../ptyhost/protocol/messages';
import type { TerminalInfo } from '../ptyhost/protocol/terminal';
import { type StateFolder, stateFolder } from '../ptyhost/system/paths';

/** The window's way to the host. It keeps no connection, so only its tabs keep the host alive. */
export class Host {
  private constructor(readonly folder: StateFolder) {}

  static async install(runtimeDirectory: string): Promise<Host> {
    const folder = stateFolder();
    await install(folder, runtimeDirectory);
    return new Host(folder);
  }

  /** True from `holdfast stop` until the user next asks for something. */
  get isStopped(): boolean {
    return existsSync(this.folder.stopped);
  }

  /** Starts a host if there is none. */
  async request<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    const link = new Link(this.folder);
    try {
      return await link.request(method, params);
    } finally {
      link.close();
    }
  }

  /** Undefined when there is no such terminal. */
  async find(terminal: string): Promise<Result<'terminal/get'> | undefined> {
    if (this.isStopped) return undefined;
    try {
      return await this.request('terminal/get', { terminal });
    } catch (error) {
      if (isError(error, 'UnknownTerminal')) return undefined;
      throw error;
    }
  }

  /** The active terminals, because the user asked. A host is started if there are records. */
  async listAll(): Promise<TerminalInfo[]> {
    return readdirSync(this.folder.terminals).length > 0 ? this.request('terminal/list', {}) : [];
  }

  /** The active terminals. A host is started only if a record that `isWanted` may have been open when the last one went. */
  async list(isWanted: (hint: RecordHint) => boolean): Promise<TerminalInfo[]> {
    const session = await findHost(this.folder);
    session?.close();
    const isDue = (hint: RecordHint) => mayReturn(hint) && isWanted(hint);
    if (!session && (this.isStopped || !(await hasRecord(this.folder, isDue)))) return [];
    return this.request('terminal/list', {});
  }
}

type Fate = Pick<TerminalInfo, 'collection' | 'ending'>;

/** It runs, or comes back by itself. */
export function isOpen({ collection, ending }: Fate): boolean {
  return collection === 'active' && (!ending || ending.reason === 'lost');
}

/** An exit that is still provisional may turn out to be part of a shutdown. */
export function mayReturn(terminal: Fate): boolean {
  return isOpen(terminal) || (terminal.collection === 'active' && terminal.ending?.provisional === true);
}
