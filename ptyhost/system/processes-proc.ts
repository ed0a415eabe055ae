// The process table on Linux, read as proc(5) describes it.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { unless } from './files';
import type { Foreground, ProcessTable } from './process-table';

const GONE_OR_HIDDEN = ['ENOENT', 'ESRCH', 'EACCES', 'EPERM'];

function read(pid: number | string, name: string): string | undefined {
  return unless(GONE_OR_HIDDEN, () => readFileSync(`/proc/${pid}/${name}`, 'utf8'));
}

function status(pid: number | string) {
  const line = read(pid, 'stat');
  // The command's name comes before these, and may itself hold spaces and brackets.
  const fields = line?.slice(line.lastIndexOf(')') + 2).split(' ');
  if (!fields || fields[0] === 'Z') return undefined;
  return { parent: Number(fields[1]), foregroundGroup: Number(fields[5]), started: fields[19] };
}

function argumentsOf(pid: number): string[] | undefined {
  const line = read(pid, 'cmdline');
  return line ? line.replace(/\0+$/, '').split('\0') : undefined;
}

export const procTable: ProcessTable = {
  refreshMs: 150,

  async startOf(pid) {
    return status(pid)?.started;
  },

  async foregrounds(pids) {
    const found = new Map<number, Foreground>();
    for (const pid of pids) {
      const group = status(pid)?.foregroundGroup;
      // A pipeline's leader may end before the rest of it.
      const argv = group && (argumentsOf(group) ?? argumentsOf(pid));
      if (!group || !argv) continue;
      const cwd = unless(GONE_OR_HIDDEN, () => readlinkSync(`/proc/${pid}/cwd`));
      found.set(pid, { group, isJob: group !== pid, argv, cwd: cwd?.replace(/ \(deleted\)$/, '') });
    }
    return found;
  },

  async hasChildren(pid) {
    return readdirSync('/proc').some((name) => /^\d+$/.test(name) && status(name)?.parent === pid);
  },
};
