import { readdirSync, readFileSync } from 'node:fs';
import { unless } from '../../ptyhost/system/files';
import { until } from './until';

const read = (pid, name) =>
  unless(['ENOENT', 'ESRCH', 'EACCES'], () => readFileSync(`/proc/${pid}/${name}`, 'utf8'));
const statOf = (pid) =>
  read(pid, 'stat')
    ?.replace(/^.*\) /s, '')
    .split(' ');

export const isAlive = (pid) => !['Z', undefined].includes(statOf(pid)?.[0]);
export const commandOf = (pid) => read(pid, 'cmdline')?.replaceAll('\0', ' ').trim() ?? '';
export const descriptorCount = (pid) => readdirSync(`/proc/${pid}/fd`).length;
export const whenDead = (pid) => until(`process ${pid} has ended`, () => !isAlive(pid));
export const signal = (pid, name) => unless(['ESRCH'], () => process.kill(pid, name));

export function cpuSeconds(pid) {
  const stat = statOf(pid);
  return (Number(stat[11]) + Number(stat[12])) / 100;
}

export function memoryKilobytes(pid) {
  return Number(/^Pss:\s+(\d+)/m.exec(read(pid, 'smaps_rollup'))[1]);
}

/** Unlike the proportional size, this does not depend on what else runs on the machine. */
export function privateKilobytes(pid) {
  return Number(/^RssAnon:\s+(\d+)/m.exec(read(pid, 'status'))[1]);
}

/** Every process that descends from a test, told by a variable that only that test sets. */
export function processesWith(variable) {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name) && read(name, 'environ')?.split('\0').includes(variable))
    .map(Number)
    .filter(isAlive);
}
