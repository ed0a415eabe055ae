import { readdirSync } from 'node:fs';
import { unless } from '../system/files';
import { keeperOfSocket } from '../system/keeper-socket';
import type { StateFolder } from '../system/paths';
import { processes } from '../system/processes';
import { findHost } from './find';

export interface Status {
  host: { pid: number; version: string; protocol: number; addressFile: string } | null;
  keepers: { pid: number }[];
}

/** Read from their sockets' names, so that they are found while no host runs. */
export async function liveKeepers(folder: StateFolder): Promise<{ pid: number }[]> {
  const names = unless(['ENOENT'], () => readdirSync(folder.sockets)) ?? [];
  const keepers = [];
  for (const name of names) {
    const keeper = keeperOfSocket(name);
    if (keeper?.isSameProcess(await processes.startOf(keeper.pid))) keepers.push({ pid: keeper.pid });
  }
  return keepers;
}

/** Starts nothing. */
export async function hostStatus(folder: StateFolder): Promise<Status> {
  const session = await findHost(folder);
  session?.close();
  const keepers = await liveKeepers(folder);
  if (!session) return { host: null, keepers };
  const { pid, version, protocol } = session.host;
  return { host: { pid, version, protocol, addressFile: folder.address }, keepers };
}
