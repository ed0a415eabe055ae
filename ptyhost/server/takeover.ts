import { setTimeout as delay } from 'node:timers/promises';
import { findHost } from '../client/find';
import { isError } from '../protocol/errors';
import type { StateFolder } from '../system/paths';
import { tryLock } from './lock';

const RETRY_MS = 5;
const LOCK_RELEASE_MS = 10_000;

/** Takes the lock, from the host with the pid `replace` if that one holds it. False if another host serves. */
export async function takeOver(
  folder: StateFolder,
  replace: number | undefined,
  onRival: () => void,
): Promise<boolean> {
  const old = replace === undefined ? undefined : await findHost(folder);
  if (!old || old.host.pid !== replace) {
    old?.close();
    return tryLock(onRival);
  }
  await old.request('session/stepDown', {}).catch((error) => {
    if (!isError(error, 'Disconnected')) throw error;
  });
  await old.closed;
  for (
    const deadline = performance.now() + LOCK_RELEASE_MS;
    performance.now() < deadline;
    await delay(RETRY_MS)
  ) {
    if (await tryLock(onRival)) return true;
    const rival = await findHost(folder);
    rival?.close();
    if (rival) break;
  }
  return false;
}
