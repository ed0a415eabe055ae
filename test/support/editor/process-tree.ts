import { execFileSync } from 'node:child_process';

/** The process and all its descendants, parents first. */
export function treeOf(root: number): number[] {
  const lines = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).trim().split('\n');
  const all = lines.map((line) => line.trim().split(/\s+/).map(Number));
  const pids = [root];
  for (const pid of pids) pids.push(...all.filter(([, parent]) => parent === pid).map(([child]) => child));
  return pids;
}
