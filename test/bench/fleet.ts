// Many terminals at once.
import { setTimeout as delay } from 'node:timers/promises';
import { cpuSeconds } from '../support/processes';
import { generateLoad } from './loads';

/** Long enough for every screen to have been stored and parked, and for the garbage to have gone. */
export const SETTLE_MS = 20_000;
const BATCH = 10;

/** A script that fills a terminal with a whole scrollback, and then echoes. */
export function filler(box) {
  box.write('lines', `${generateLoad('coloured', 2e6).split('\n').slice(0, 10_030).join('\n')}\n`);
  return 'cd; cat lines; stty raw -echo; echo READY; exec cat';
}

export async function startMany(box, link, count, script, ready = 'READY') {
  const ids = [];
  const startOne = async () => {
    const { id } = await box.create(link, script);
    if (ready) await link.request('terminal/waitForText', { terminal: id, pattern: ready });
    ids.push(id);
  };
  while (ids.length < count)
    await Promise.all(Array.from({ length: Math.min(BATCH, count - ids.length) }, startOne));
  return ids;
}

export async function daemonsOf(box) {
  const { host, keepers } = await box.status();
  return [host, ...keepers].map(({ pid }) => pid);
}

export const sumOver = (pids, measure) => pids.reduce((sum, pid) => sum + measure(pid), 0);

/** Of one core. */
export async function cpuPercent(pids, seconds) {
  const before = sumOver(pids, cpuSeconds);
  await delay(seconds * 1000);
  return (100 * (sumOver(pids, cpuSeconds) - before)) / seconds;
}
