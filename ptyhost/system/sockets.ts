import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { hasCode } from './files';

/** Undefined when nobody listens. A stopped process still listens, so this tells dead from slow. */
export async function connectIfListening(path: string): Promise<Socket | undefined> {
  const socket = connect(path);
  try {
    await once(socket, 'connect');
    return socket.on('error', () => socket.destroy());
  } catch (error) {
    if (hasCode(error, 'ECONNREFUSED', 'ENOENT', 'ENOTSOCK')) return undefined;
    throw error;
  }
}
