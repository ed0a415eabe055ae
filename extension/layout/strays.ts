import { execFile } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import * as vscode from 'vscode';

/** VS Code may start a terminal this long before the extension host. */
const HEAD_START_SECONDS = 10;

/**
 * Whether it is an ordinary shell that VS Code may have started in place of a tab that it lost. Such a shell is new,
 * idle and untouched, so closing it loses nothing.
 */
export async function isStrayShell(view: vscode.Terminal, patienceMs: number): Promise<boolean> {
  const pid = await Promise.race([view.processId, delay(patienceMs, undefined)]);
  if (pid === undefined || view.state.isInteractedWith) return false;
  const columns = ['-o', 'etime=', '-o', 'tpgid=', '-o', 'args='];
  const { stdout } = await promisify(execFile)('ps', [...columns, '-p', String(pid)]).catch(() => ({
    stdout: '',
  }));
  const [, minutes, seconds, foreground, command = ''] = /^\s*(\d+):(\d+)\s+(\d+)\s+(.*)/.exec(stdout) ?? [];
  const age = Number(minutes) * 60 + Number(seconds);
  const [file] = command.split(' ');
  // A task runs another program, or the shell with `-c`.
  const isDefaultShell = file === vscode.env.shell && !/ -\w*c /.test(command);
  return isDefaultShell && Number(foreground) === pid && age <= process.uptime() + HEAD_START_SECONDS;
}
