// What a sleeping terminal starts as.
import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { HoldfastError } from '../protocol/errors';
import type { Params } from '../protocol/messages';
import type { Settings } from '../protocol/settings';
import { unless } from '../system/files';
import { savedPictureOf } from './last-screen';
import { note } from './notes';
import type { Launch } from './running/launch';
import type { Terminal } from './terminal';

export type Wake = Omit<Params<'terminal/wake'>, 'terminal'>;

const isFolder = (path: string) =>
  unless(['ENOENT', 'ENOTDIR', 'EACCES'], () => statSync(path))?.isDirectory();

function nearestFolder(path: string): string {
  return isFolder(path) || path === dirname(path) ? path : nearestFolder(dirname(path));
}

function planScreen(terminal: Terminal, wake: Wake, { scrollback }: Settings) {
  const preface = wake.fresh ? '' : savedPictureOf(terminal, scrollback);
  return { environment: wake.environment, size: wake.size ?? terminal.record.size, preface };
}

/** The waker's shell, below the old screen. */
export function planShell(terminal: Terminal, wake: Wake, settings: Settings): Launch {
  const { cwd } = terminal.record;
  const launch = planScreen(terminal, wake, settings);
  const folder = nearestFolder(cwd);
  if (folder !== cwd) launch.preface += note(`The folder ${cwd} is gone, so this shell starts in ${folder}.`);
  return { ...launch, program: { kind: 'shell', ...wake.shell }, cwd: folder };
}

/** A wake that resumes no agent. A command that started one is not run again, since it may hold a prompt. */
export function planWake(terminal: Terminal, wake: Wake, settings: Settings): Launch {
  const { id, program, cwd, command, agent } = terminal.record;
  if (program.kind === 'command' && !wake.asShell && !agent) {
    if (!program.masked) return { ...planScreen(terminal, wake, settings), program, cwd };
    throw new HoldfastError(
      'CommandMasked',
      `The command of terminal ${id} held a credential, which was not stored. Wake it with --shell, and enter it again.`,
    );
  }
  const shell = planShell(terminal, wake, settings);
  if (!command) return shell;
  const preface = shell.preface + note(`This was running, and has not been started again: ${command}`);
  return { ...shell, preface, interrupted: command };
}
