import { spawnSync } from 'node:child_process';
import { writeSync } from 'node:fs';
import type { Environment, Program } from '../../protocol/terminal';

const STDOUT = 1;

/** When Holdfast cannot serve a tab, the user still gets a shell. Returns its exit code. */
export function runPlainShell(cause: string, { file, args }: Program, env: Environment): number {
  const text = cause.replace(/\p{Cc}/gu, ' ');
  writeSync(
    STDOUT,
    `\x1b[2mHoldfast: ${text}\r\nThis is an ordinary terminal, which ends with its tab.\x1b[0m\r\n`,
  );
  // A shell without job control shares this process's group, and Ctrl-C must not close the tab.
  process.on('SIGINT', () => undefined);
  return spawnSync(file, args, { env, stdio: 'inherit' }).status ?? 1;
}
