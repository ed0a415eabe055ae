// What a sleeping terminal starts as.
import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { HoldfastError } from '../protocol/errors';
import type { Params } from '../protocol/messages';
import type { Settings } from '../protocol/settings';
import { unless } from '../system/files';
import { savedPictureOf } from './last-screen';
import { note } from './notes';
import type { Launch, Terminal } from './terminal';

export type Wake = Omit<Params<'terminal/wake'>, 'terminal'>;

const isFolder = (path: string) =>
  unless(['ENOENT', 'ENOTDIR', 'EACCES'], () => statSync(path))?.isDirectory();

function nearestFolder(path: string): string {
  return isFolder(path) || path === dirname(path) ? path : nearestFolder(dirname(path));
}

export function planWake(terminal: Terminal, wake: Wake, { scrollback }: Settings): Launch {
  const { id, program, cwd, command, size } = terminal.record;
  const launch = {
    environment: wake.environment,
    size: wake.size ?? size,
    preface: wake.fresh ? '' : savedPictureOf(terminal, scrollback),
  };
  if (program.kind === 'command' && !wake.asShell) {
    if (!program.masked) return { ...launch, program, cwd };
    throw new HoldfastError(
      'CommandMasked',
      `The command of terminal ${id} held a credential, which was not stored. Wake it with --shell, and enter it again.`,
    );
  }

  const folder = nearestFolder(cwd);
  if (folder !== cwd) launch.preface += note(`The folder ${cwd} is gone, so this shell starts in ${folder}.`);
  if (command) launch.preface += note(`This was running, and has not been started again: ${command}`);
  return { ...launch, program: { kind: 'shell', ...wake.shell }, cwd: folder, interrupted: command };
}
