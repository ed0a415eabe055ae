// The first process of a terminal that Holdfast starts an agent in. It runs the agent, then becomes the shell.
import { processes } from '../../system/processes';
import { commandLine } from '../../system/shell';

const NAME = 'holdfast-agent';
const READING_SECONDS = 2;

/**
 * The agent's words are arguments, so no shell ever parses them and no rc file can read them. It runs as a job,
 * as it would from a prompt, but goes on after Ctrl+Z, since there is no prompt to come back to yet.
 */
export function launcher(agent: string[], shell: string[]): { file: string; args: string[] } {
  const script = `set -m; trap : INT; "$@"; while kill -0 %1 2>/dev/null; do fg >/dev/null; done; exec ${commandLine(shell)}`;
  return { file: '/bin/sh', args: ['-c', script, NAME, ...agent] };
}

/** Most agents take over the whole screen, which hides a note above them before it can be read. */
export function afterPause(agent: string[]): string[] {
  return ['/bin/sh', '-c', `sleep ${READING_SECONDS}; exec "$@"`, 'sh', ...agent];
}

export async function isLauncher(pid: number): Promise<boolean> {
  const [first] = await processes.job(pid, pid);
  return first?.argv.includes(NAME) ?? false;
}
