// The process table on macOS, through `ps` and `lsof`.
import { execFile } from 'node:child_process';
import { type Foreground, MAX_JOB_MEMBERS, type ProcessTable } from './process-table';

/** Both programs exit with 1 when a pid is gone, and still print the rest. */
function linesOf(file: string, ...args: string[]): Promise<string[]> {
  const env = { PATH: '/bin:/usr/bin:/usr/sbin', LC_ALL: 'en_US.UTF-8', TZ: 'UTC' };
  return new Promise((resolve, reject) => {
    execFile(file, args, { env, maxBuffer: 64 * 1024 * 1024 }, (error, stdout) => {
      if (error && error.code !== 1) reject(error);
      else resolve(stdout.split('\n').filter((line) => line.trim()));
    });
  });
}

async function readTable() {
  const columns = ['pid=', 'ppid=', 'pgid=', 'tpgid=', 'stat=', 'args='].flatMap((column) => ['-o', column]);
  const rows = (await linesOf('ps', '-A', '-ww', ...columns)).map((line) => {
    // `ps` joins arguments with spaces, so one that holds a space is seen as two.
    const [pid, parent, own, group, state = '', ...argv] = line.trim().split(/\s+/);
    return { pid: Number(pid), parent: Number(parent), own: Number(own), group: Number(group), state, argv };
  });
  return new Map(rows.filter(({ state }) => !state.startsWith('Z')).map((row) => [row.pid, row]));
}

let reading: ReturnType<typeof readTable> | undefined;

/** Terminals that are looked at together share one `ps`. */
function allProcesses() {
  reading ??= readTable().finally(() => {
    reading = undefined;
  });
  return reading;
}

async function foldersOf(pids: number[]): Promise<Map<number, string>> {
  const folders = new Map<number, string>();
  let pid = 0;
  for (const line of await linesOf('lsof', '-a', '-d', 'cwd', '-F', 'pn', '-p', pids.join(','))) {
    if (line.startsWith('p')) pid = Number(line.slice(1));
    if (line.startsWith('n/')) folders.set(pid, line.slice(1));
  }
  return folders;
}

export const psTable: ProcessTable = {
  refreshMs: 1000,

  async startOf(pid) {
    const [line] = await linesOf('ps', '-o', 'stat=', '-o', 'lstart=', '-p', String(pid));
    return /^\s*[^Z\s]\S*\s+(.*\S)/.exec(line ?? '')?.[1];
  },

  async foregrounds(pids) {
    const found = new Map<number, Foreground>();
    if (pids.length === 0) return found;
    // In this order, a process that shows its program has reached its folder too.
    const table = await allProcesses();
    const folders = await foldersOf(pids);
    for (const pid of pids) {
      const first = table.get(pid);
      if (!first) continue;
      found.set(pid, {
        group: first.group,
        isJob: first.group !== pid,
        argv: (table.get(first.group) ?? first).argv,
        cwd: folders.get(pid),
      });
    }
    return found;
  },

  async job(root, group) {
    const rows = [...(await allProcesses()).values()].filter(({ own }) => own === group);
    const members = rows.filter(({ pid }) => pid === root);
    const parents = [root];
    for (const parent of parents) {
      const children = rows.filter((row) => row.parent === parent);
      members.push(...children);
      parents.push(...children.map(({ pid }) => pid));
    }
    return members.slice(0, MAX_JOB_MEMBERS).map(({ pid, parent, argv }) => ({ pid, parent, argv }));
  },

  async contextOf(pid, names) {
    const [lines, folders] = await Promise.all([
      linesOf('ps', 'eww', '-o', 'args=', '-p', String(pid)),
      foldersOf([pid]),
    ]);
    // The variables follow the arguments, with only spaces between them.
    const entries = lines
      .join(' ')
      .split(/ (?=[\w%]+=)/)
      .map((entry) => entry.split(/=(.*)/s, 2));
    return {
      cwd: folders.get(pid),
      variables: Object.fromEntries(entries.filter(([name = '']) => names.includes(name))),
    };
  },

  async hasChildren(pid) {
    return [...(await allProcesses()).values()].some(({ parent }) => parent === pid);
  },
};
