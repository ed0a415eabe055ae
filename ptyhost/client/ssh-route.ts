import { Duplex, type Readable, type Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { HoldfastError, isError } from '../protocol/errors';
import { MAX_REPLY_BYTES } from '../protocol/limits';
import type { HostInfo } from '../protocol/messages';
import type { Environment } from '../protocol/terminal';
import { Peer } from '../wire/peer';
import type { Route } from './link';
import { Session } from './session';
import { exitOf, NOT_INSTALLED, notInstalled, SSH_FAILED, sshHoldfast } from './ssh';

/** A link that has died silently is noticed within fifteen seconds. */
const LIVELY = [
  '-T',
  '-o',
  'ConnectTimeout=10',
  '-o',
  'ServerAliveInterval=5',
  '-o',
  'ServerAliveCountMax=2',
];
/** While a viewer has the tty, or there is none, nobody could answer a prompt. */
export const UNATTENDED = ['-o', 'BatchMode=yes'];
const FIRST_RETRY_MS = 100;
const MAX_RETRY_MS = 3000;

/** Starts the relay's one line of its own. What a shell's rc files print before it is skipped. */
export const RELAY_MARK = 'holdfast-relay ';
const GREETING = new RegExp(`${RELAY_MARK}(\\{.*\\})\\r?\\n`);
const MAX_PREAMBLE_CHARACTERS = 64 * 1024;

/** Only ever gains optional parts. */
export interface RelayGreeting {
  host: HostInfo;
  /** The relay's own live variables, such as a forwarded ssh-agent. */
  environment: Environment;
}

function readGreeting(stdout: Readable): Promise<RelayGreeting | undefined> {
  let preamble = '';
  return new Promise((resolve) => {
    const onData = (chunk: Buffer) => {
      preamble = (preamble + chunk).slice(-MAX_PREAMBLE_CHARACTERS);
      const [, json] = GREETING.exec(preamble) ?? [];
      if (!json) return;
      stdout.off('data', onData).pause();
      resolve(JSON.parse(json));
    };
    stdout.on('data', onData).on('close', () => resolve(undefined));
  });
}

/** Runs `holdfast relay` there, which joins its standard streams to that machine's host. */
export async function connectOverSsh(
  destination: string,
  sshOptions: string[],
  relayOptions: string[] = [],
): Promise<Session> {
  const ssh = sshHoldfast(destination, [...LIVELY, ...sshOptions], 'pipe', ['relay', ...relayOptions]);
  const [stdin, stdout, stderr] = ssh.stdio as [Writable, Readable, Readable, ...unknown[]];
  const exited = exitOf(ssh);
  const complaint = text(stderr).catch(() => '');
  const greeting = await Promise.race([readGreeting(stdout), exited.then(() => undefined)]);
  if (!greeting) {
    const code = await exited;
    if (code === NOT_INSTALLED) throw notInstalled(destination);
    const cause = (await complaint)
      .trim()
      .split('\n')
      .at(-1)
      ?.replace(/^holdfast: /, '');
    throw new HoldfastError(
      code === SSH_FAILED ? 'Unreachable' : 'HostUnavailable',
      `Cannot reach ${destination}: ${cause}`,
    );
  }
  const stream = Duplex.from({ readable: stdout, writable: stdin });
  stream.on('end', () => stream.destroy()).on('close', () => ssh.kill());
  return new Session(new Peer(stream, MAX_REPLY_BYTES), greeting.host, greeting.environment);
}

/** `attended` lets the first connection ask for a password or about a host key. */
export function sshRoute(destination: string, { attended }: { attended: boolean }): Route {
  return {
    connect: () => connectOverSsh(destination, attended ? [] : UNATTENDED),
    async reconnect(closed) {
      for (let pause = FIRST_RETRY_MS; ; pause = Math.min(pause * 2, MAX_RETRY_MS)) {
        try {
          return await connectOverSsh(destination, UNATTENDED, ['--again']);
        } catch (error) {
          if (!isError(error, 'Unreachable') || closed.aborted) throw error;
        }
        await delay(pause);
      }
    },
  };
}
