// One host a machine. The lock is a listening socket, so the kernel frees it however its holder dies, and a
// holder that is only slow keeps it. Each holder takes the next number, because a dead holder's file cannot be
// removed and replaced in one step.
import { once } from 'node:events';
import { linkSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { hasCode } from '../system/files';
import { SOCKETS } from '../system/paths';
import { connectIfListening } from '../system/sockets';

const pathOf = (generation: number) => join(SOCKETS, `host-${generation}`);

function generations(): number[] {
  return readdirSync(SOCKETS).flatMap((name) => (/^host-\d+$/.test(name) ? Number(name.slice(5)) : []));
}

async function isHeld(generation: number): Promise<boolean> {
  try {
    const socket = await connectIfListening(pathOf(generation));
    socket?.destroy();
    return socket !== undefined;
  } catch (error) {
    // A full backlog, or a holder that hung up at once.
    if (hasCode(error, 'EAGAIN', 'ECONNRESET')) return true;
    throw error;
  }
}

/** Holds the lock until the process ends. `onRival` is called whenever another host tries for it. */
export async function tryLock(onRival: () => void): Promise<boolean> {
  const last = Math.max(0, ...generations());
  if (await isHeld(last)) return false;

  // It listens before it gets its name, so that no rival finds it bound but refusing.
  const draft = join(SOCKETS, `draft-${process.pid}`);
  rmSync(draft, { force: true });
  const server = createServer((socket) => {
    socket.destroy();
    onRival();
  });
  await once(server.listen(draft), 'listening');
  let won = false;
  try {
    linkSync(draft, pathOf(last + 1));
    // A rival may have moved further on, and cleared this number, since the folder was read.
    won = Math.max(...generations()) === last + 1;
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw error;
  }
  rmSync(draft, { force: true });
  if (!won) server.close();
  else for (const old of generations()) if (old <= last) rmSync(pathOf(old), { force: true });
  return won;
}
