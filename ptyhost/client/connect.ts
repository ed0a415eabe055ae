import { existsSync, rmSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { isNewer } from '../protocol/build';
import { HoldfastError, messageOf } from '../protocol/errors';
import { readCurrent } from '../system/current';
import { startDaemon } from '../system/daemon';
import type { StateFolder } from '../system/paths';
import { findHost, PATIENCE_MS } from './find';
import type { Session } from './session';

const POLL_MS = 10;
/** Keepers restart a host, and a successor is on its way after a handoff, so clients need not all start one. */
const SUCCESSOR_MS = 1000;

/** Finds, starts or replaces the host, because the user asked for something. */
export async function connect(folder: StateFolder): Promise<Session> {
  rmSync(folder.stopped, { force: true });
  return reach(folder, 0);
}

/** Finds the next host after a connection ended. Starts none after `holdfast stop`. */
export function reconnect(folder: StateFolder): Promise<Session> {
  return reach(folder, SUCCESSOR_MS);
}

async function reach(folder: StateFolder, startAfterMs: number): Promise<Session> {
  const deadline = performance.now() + PATIENCE_MS;
  let startAt = performance.now() + startAfterMs;
  do {
    const session = await findHost(folder);
    if (session) {
      if (!(await upgrade(folder, session))) return session;
    } else if (existsSync(folder.stopped)) {
      throw new HoldfastError('HostUnavailable', 'Holdfast was stopped.');
    } else if (performance.now() >= startAt) {
      await startDaemon(folder, 'host');
      startAt = performance.now() + SUCCESSOR_MS;
    } else {
      await delay(POLL_MS);
    }
  } while (performance.now() < deadline);
  throw new HoldfastError('HostUnavailable', `No host answers. The logs in ${folder.logs} may say why.`);
}

/** Replaces a host that is older than the current build, and says whether it did. */
async function upgrade(folder: StateFolder, session: Session): Promise<boolean> {
  const current = readCurrent(folder);
  if (!current || !isNewer(current.build, session.host)) return false;
  try {
    await replaceHost(folder, session);
    return true;
  } catch (error) {
    await session.request('session/updateFailed', {
      version: current.build.version,
      cause: messageOf(error),
    });
    return false;
  }
}

/** The new host asks the old one to step down only once it has started, so a failure leaves the old one serving. */
export async function replaceHost(folder: StateFolder, session: Session): Promise<void> {
  await startDaemon(folder, 'host', ['--replace', String(session.host.pid)]);
  session.close();
}
