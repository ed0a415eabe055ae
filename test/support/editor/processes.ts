import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { unless } from '../../../ptyhost/system/files';

function table() {
  const lines = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n');
  return lines
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith('Z'))
    .map(([pid, parent, , ...args]) => ({
      pid: Number(pid),
      parent: Number(parent),
      command: args.join(' '),
    }));
}

export function isRunning(pid: number): boolean {
  return table().some((entry) => entry.pid === pid);
}

export function kill(pid: number, signal = 'SIGKILL'): void {
  unless(['ESRCH'], () => process.kill(pid, signal));
}

/** The process and all its descendants, parents first. */
export function treeOf(root: number): number[] {
  const all = table();
  const pids = [root];
  for (const pid of pids) pids.push(...all.filter(({ parent }) => parent === pid).map((entry) => entry.pid));
  return pids;
}

/** Everything that a test started has its scratch home, even a daemon that has left the tree. Linux only. */
export function processesWithHome(home: string) {
  const environmentOf = (pid) =>
    unless(['ENOENT', 'EACCES', 'ESRCH'], () => readFileSync(`/proc/${pid}/environ`, 'utf8'));
  return table().filter(({ pid }) => environmentOf(pid)?.split('\0').includes(`HOME=${home}`));
}
