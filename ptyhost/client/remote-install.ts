import { spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { HoldfastError } from '../protocol/errors';
import { exitOf, REMOTE_ROOT, SSH_FAILED, sshScript } from './ssh';

/** Unpacks beside the old copy, and replaces it only once the new one has run. Hosts run from staged copies. */
const INSTALL = [
  'set -e; umask 077',
  `r=${REMOTE_ROOT}`,
  'mkdir -p "$r"',
  'd=$(mktemp -d "$r/remote.XXXXXX")',
  'clean() { rm -rf "$d"; }; trap clean EXIT',
  'tar -xof - -C "$d"',
  'chmod 700 "$d" "$d/holdfast"',
  '"$d/holdfast" --version',
  'rm -rf "$r/remote"',
  'mv "$d" "$r/remote"',
].join('; ');

/** Puts this build on another machine, and returns its version. Terminals that run there go on running. */
export async function installRemotely(
  destination: string,
  runtimeDirectory: string,
  sshOptions: string[] = [],
): Promise<string> {
  const ssh = sshScript(destination, ['-T', ...sshOptions], 'pipe', INSTALL);
  const [stdin, stdout, stderr] = ssh.stdio as [Writable, Readable, Readable, ...unknown[]];
  // The variable keeps macOS's tar from adding files of metadata.
  const tar = spawn('tar', ['-cf', '-', '-C', runtimeDirectory, '.'], {
    env: { ...process.env, COPYFILE_DISABLE: '1' },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  tar.on('error', (error) => stdin.destroy(error));
  // If the copy breaks off, the other side's tar says so.
  const [code, output, complaint] = await Promise.all([
    exitOf(ssh),
    text(stdout),
    text(stderr),
    Promise.allSettled([pipeline(tar.stdout, stdin)]),
  ]);
  const lastLine = (lines: string) => lines.trim().split('\n').at(-1) ?? '';
  if (code === 0) return lastLine(output);
  throw new HoldfastError(
    code === SSH_FAILED ? 'Unreachable' : 'HostUnavailable',
    `Cannot install on ${destination}: ${lastLine(complaint).replace(/^holdfast: /, '')}`,
  );
}
