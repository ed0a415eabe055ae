import { existsSync } from 'node:fs';
import { findHost } from '../ptyhost/client/find';
import { Link } from '../ptyhost/client/link';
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

  /** Starts no host: while a terminal runs, its keeper sees to it that there is one. */
  async running(): Promise<TerminalInfo[]> {
    const session = await findHost(this.folder);
    if (!session) return [];
    session.close();
    const terminals = await this.request('terminal/list', {});
    return terminals.filter(({ state }) => state === 'running');
  }
}
