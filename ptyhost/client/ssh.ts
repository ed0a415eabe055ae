// Other machines, through the user's own OpenSSH: its config, keys, agent and known hosts.
import { type ChildProcess, type StdioOptions, spawn } from 'node:child_process';
import { HoldfastError } from '../protocol/errors';

export const SSH_FAILED = 255;
export const NOT_INSTALLED = 127;
/** Where a machine keeps its state, in words for its `sh`. */
export const REMOTE_ROOT = `\${HOLDFAST_HOME:-\${XDG_STATE_HOME:-$HOME/.local/state}/holdfast}`;

/** What `remote install` put there, or else what npm or the extension did. */
const RUN_HOLDFAST = `r=${REMOTE_ROOT}; for h in "$r/remote/holdfast" "$(command -v holdfast)" "$r"/*/bin/holdfast; do [ -x "$h" ] && exec "$h" "$@"; done; exit ${NOT_INSTALLED}`;

export function checkDestination(destination: string): void {
  if (/^[\w@[][\w@.:%[\]/+-]*$/.test(destination)) return;
  throw new HoldfastError(
    'InvalidParams',
    `${JSON.stringify(destination)} is not an SSH host. Use a name from your SSH config, or user@host.`,
  );
}

/**
 * The user's login shell there reads the command, and may be fish or csh. So `script` holds no single quote,
 * backslash, exclamation mark or newline, and `words` need no quoting.
 */
export function sshScript(
  destination: string,
  options: string[],
  stdio: StdioOptions,
  script: string,
  words: string[] = [],
): ChildProcess {
  checkDestination(destination);
  return spawn('ssh', [...options, '--', destination, `sh -c '${script}' sh ${words.join(' ')}`], { stdio });
}

/** Arguments travel as one base64 word, so that no shell reads them. */
export function sshHoldfast(
  destination: string,
  options: string[],
  stdio: StdioOptions,
  args: string[],
): ChildProcess {
  const packed = Buffer.from(JSON.stringify(args)).toString('base64url');
  return sshScript(destination, options, stdio, RUN_HOLDFAST, [PACKED_ARGUMENTS, packed]);
}

const PACKED_ARGUMENTS = '--packed-arguments';

export function unpackArguments(args: string[]): string[] {
  return args[0] === PACKED_ARGUMENTS ? JSON.parse(Buffer.from(args[1] ?? '', 'base64url').toString()) : args;
}

export function exitOf(ssh: ChildProcess): Promise<number> {
  return new Promise((resolve, reject) => {
    ssh.on('close', (code) => resolve(code ?? SSH_FAILED));
    ssh.on('error', (error) =>
      reject(new HoldfastError('HostUnavailable', `Cannot run ssh (${error.message}). Install OpenSSH.`)),
    );
  });
}

export function notInstalled(destination: string): HoldfastError {
  return new HoldfastError(
    'HostUnavailable',
    `Holdfast is not on ${destination}. Run: holdfast remote install ${destination}`,
  );
}
