// node-pty's addon, without its JavaScript layer. That layer drops output that is unread 200 ms after an exit,
// spins while a program does not read its input, and ties IUTF8 to decoding the output.
import { join } from 'node:path';
import type { PtyStart } from '../protocol/keeper';
import type { Size } from '../protocol/terminal';

/** As `src/unix/pty.cc` declares it, in the pinned version. */
interface Addon {
  fork(
    file: string,
    args: string[],
    environment: string[],
    cwd: string,
    columns: number,
    rows: number,
    uid: number,
    gid: number,
    utf8: boolean,
    spawnHelper: string,
    onExit: (code: number, signal: number) => void,
  ): { fd: number; pid: number; pty: string };
  resize(master: number, columns: number, rows: number, widthPixels: number, heightPixels: number): void;
}

const UNCHANGED_ID = -1;
const directory = join(__dirname, 'prebuilds', `${process.platform}-${process.arch}`);

export function loadAddon(): Addon {
  return require(join(directory, 'pty.node'));
}

export function forkPty(
  { file, args, cwd, environment, size }: PtyStart,
  onExit: (exitCode: number) => void,
) {
  const { fd, pid, pty } = loadAddon().fork(
    file,
    args,
    Object.entries(environment).map(([name, value]) => `${name}=${value}`),
    cwd,
    size.columns,
    size.rows,
    UNCHANGED_ID,
    UNCHANGED_ID,
    true,
    join(directory, 'spawn-helper'),
    (code, signal) => onExit(signal ? 128 + signal : code),
  );
  return { master: fd, pid, slavePath: pty };
}

export function resizePty(master: number, { columns, rows }: Size): void {
  loadAddon().resize(master, columns, rows, 0, 0);
}
