import { setTimeout as delay } from 'node:timers/promises';
import type { StateFolder } from '../system/paths';
import { processes } from '../system/processes';
import { connect } from './connect';
import { findHost } from './find';
import { liveKeepers } from './status';

/** Keepers stay until each hang-up has run its course. */
const LEAVING_MS = 5000;
const POLL_MS = 10;

/** Resolves, once the host and the keepers are gone, with the number of processes that it ended. */
export async function stopEverything(folder: StateFolder): Promise<number> {
  const keepers = await liveKeepers(folder);
  const session = (await findHost(folder)) ?? (keepers.length > 0 ? await connect(folder) : undefined);
  if (!session) return 0;
  const { stopped } = await session.request('session/stop', {});
  const deadline = performance.now() + LEAVING_MS;
  for (const { pid } of [session.host, ...keepers]) {
    while (performance.now() < deadline && (await processes.startOf(pid))) await delay(POLL_MS);
  }
  return stopped;
}
