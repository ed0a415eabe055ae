// The process table on Linux, read as proc(5) describes it.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { unless } from './files';
import { type Foreground, MAX_JOB_MEMBERS, type Member, type ProcessTable } from './process-table';

const GONE_OR_HIDDEN = ['ENOENT', 'ESRCH', 'EACCES', 'EPERM'];

function read(pid: number | string, name: string): string | undefined {
  return unless(GONE_OR_HIDDEN, () => readFileSync(`/proc/${pid}/${name}`, 'utf8'));
}

function status(pid: number | string) {
  const line = read(pid, 'stat');
  // The command's name comes before these, and may itself hold spaces and brackets.
  const fields = line?.slice(line.lastIndexOf(')') + 2).split(' ');
  if (!fields || fields[0] === 'Z') return undefined;
  return {
    parent: Number(fields[1]),
    group: Number(fields[2]),
    foregroundGroup: Number(fields[5]),
    started: fields[19],
  };
}

function argumentsOf(pid: number): string[] | undefined {
  const line = read(pid, 'cmdline');
  return line ? line.replace(/\0+$/, '').split('\0') : undefined;
}

function folderOf(pid: number): string | undefined {
  return unless(GONE_OR_HIDDEN, () => readlinkSync(`/proc/${pid}/cwd`))?.replace(/ \(deleted\)$/, '');
}

/** Not every kernel lists a process's children. */
function childrenOf(pid: number): number[] {
  const listed = read(pid, `task/${pid}/children`)?.split(' ');
  const names =
    listed ?? readdirSync('/proc').filter((name) => /^\d+$/.test(name) && status(name)?.parent === pid);
  return names.filter(Boolean).map(Number);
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
      found.set(pid, { group, isJob: group !== pid, argv, cwd: folderOf(pid) });
    }
    return found;
  },

  async job(root, group) {
    const members: Member[] = [];
    const queue = [root];
    for (const pid of queue) {
      const found = status(pid);
      const argv = found?.group === group && argumentsOf(pid);
      if (argv && members.push({ pid, parent: found.parent, argv }) === MAX_JOB_MEMBERS) break;
      if (argv || pid === root) queue.push(...childrenOf(pid).slice(0, MAX_JOB_MEMBERS * 4));
    }
    return members;
  },

  async contextOf(pid, names) {
    const entries = (read(pid, 'environ') ?? '').split('\0').map((entry) => entry.split(/=(.*)/s, 2));
    return {
      cwd: folderOf(pid),
      variables: Object.fromEntries(entries.filter(([name = '']) => names.includes(name))),
    };
  },

  async hasChildren(pid) {
    return readdirSync('/proc').some((name) => /^\d+$/.test(name) && status(name)?.parent === pid);
  },
};
