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
  const hasKeepers = async () => (await liveKeepers(folder)).length > 0;
  const session = (await findHost(folder)) ?? ((await hasKeepers()) ? await connect(folder) : undefined);
  if (!session) return 0;
  const { stopped } = await session.request('session/stop', {});
  await session.closed;
  const isLeft = async () => (await processes.startOf(session.host.pid)) !== undefined || hasKeepers();
  for (const deadline = performance.now() + LEAVING_MS; performance.now() < deadline && (await isLeft()); ) {
    await delay(POLL_MS);
  }
  return stopped;
}
