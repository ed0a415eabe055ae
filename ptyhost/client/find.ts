import { connect } from 'node:net';
import { HoldfastError, isError } from '../protocol/errors';
import { MAX_GREETING_BYTES, MAX_REPLY_BYTES } from '../protocol/limits';
import type { Result } from '../protocol/messages';
import type { StateFolder } from '../system/paths';
import { processes } from '../system/processes';
import { type Address, LOOPBACK, readAddress } from '../wire/address';
import { Peer } from '../wire/peer';
import { isProof, prove, randomToken } from '../wire/proof';
import { Session } from './session';

/** How often a silent listener is checked for still being our host. */
const SILENCE_MS = 300;
/** Slow is not dead: a host may be stopped, or swapped out. */
export const PATIENCE_MS = 60_000;

/** Connects to the running host, if there is one. Starts nothing. */
export async function findHost(folder: StateFolder): Promise<Session | undefined> {
  const address = readAddress(folder);
  if (!address) return undefined;
  const peer = new Peer(connect({ host: LOOPBACK, port: address.port, noDelay: true }), MAX_GREETING_BYTES);
  const deadline = performance.now() + PATIENCE_MS;
  const watchdog = setInterval(async () => {
    const started = await processes.startOf(address.pid);
    if (!started || started !== address.started || performance.now() > deadline) peer.destroy();
  }, SILENCE_MS);
  try {
    return await greet(peer, address);
  } catch (error) {
    peer.destroy();
    if (!(error instanceof HoldfastError)) throw error;
    if (performance.now() < deadline || !isError(error, 'Disconnected')) return undefined;
    throw new HoldfastError(
      'HostUnavailable',
      `The host (pid ${address.pid}) has not answered for a minute. Continue or kill it; terminals outlive it.`,
    );
  } finally {
    clearInterval(watchdog);
  }
}

/** The host proves itself first, so a stranger on a stale port gets a random number and nothing else. */
async function greet(peer: Peer, address: Address): Promise<Session> {
  const client = randomToken();
  const hello = (await peer.request('session/hello', { nonce: client })) as Result<'session/hello'> | null;
  const nonces = { client, host: String(hello?.nonce) };
  if (!isProof(hello?.proof, 'host', address, nonces)) {
    throw new HoldfastError('NotAuthenticated', 'The listener does not know the secret.');
  }
  peer.maxMessageBytes = MAX_REPLY_BYTES;
  const host = await peer.request('session/authenticate', { proof: prove('client', address, nonces) });
  return new Session(peer, host as Result<'session/authenticate'>);
}
