import { execFile } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import type { Tabs } from './tabs';
import { isEditorsOwn } from './views';

/** VS Code may start a terminal this long before the extension host. */
const HEAD_START_SECONDS = 10;
/** How long a tab that has opened may take to start its shell. */
const START_MS = 3000;

/**
 * Ordinary shells that VS Code started in place of the tabs that it lost. They are new, idle and untouched, so
 * closing them loses nothing.
 */
export async function findStrays(tabs: Tabs): Promise<vscode.Terminal[]> {
  const candidates = vscode.window.terminals.filter((view) => isEditorsOwn(view) && !tabs.of(view));
  const verdicts = await Promise.all(candidates.map(isNewAndIdle));
  return candidates.filter((view, index) => verdicts[index] && !view.state.isInteractedWith);
}

async function isNewAndIdle(view: vscode.Terminal): Promise<boolean> {
  const pid = await Promise.race([view.processId, delay(START_MS, undefined)]);
  if (pid === undefined) return false;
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
