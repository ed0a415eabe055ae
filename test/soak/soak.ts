import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';
import { writeSettings } from '../../ptyhost/client/settings';
import { assertCounts, lastCount } from '../support/counter';
import { eventually } from '../support/eventually';
import { commandOf, descriptorCount, privateKilobytes } from '../support/processes';
import { until } from '../support/until';
import { faults } from './faults';

const DISK_BYTES = 32 * 1024 * 1024;
const VIEWERS = 4;
const FULL_RESET = '\x1bc';
/** Code has been compiled, and the allocator keeps some of its peak. */
const MEMORY_SLACK = 1.5;
/** Screens are parked and garbage is collected within this time. Each measurement leaves new garbage in the host. */
const MEASURING_GAP_MS = 12_000;
/** Counts twenty lines a second until the file `finish` exists. It stays within the scrollback for over an hour. */
const counter = (code) =>
  `exec bash -c 'stty -echo; n=0; until [ -e finish ]; do read -t 0.05; echo "line $((++n))"; done; echo END; until [ -e leave ]; do read -t 0.2; done; exit ${code}'`;

async function resources(box) {
  const { host, keepers } = await box.status();
  const daemons = [host, ...keepers].map(({ pid }) => pid);
  const sum = (measure) => daemons.reduce((total, pid) => total + measure(pid), 0);
  return {
    daemons: box.processes.filter((pid) => /--pty-(host|keeper)/.test(commandOf(pid))).length,
    descriptors: sum(descriptorCount),
    megabytes: Math.round(sum(privateKilobytes) / 1024),
  };
}

/** Runs counting terminals through seeded faults, asserts that nothing was lost, and returns the figures. */
export async function soak(box, { seed, terminals, faultCount }) {
  const link = await box.link();
  await writeSettings(box.folder, { scrollback: 100_000 });
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${DISK_BYTES},mode=700`, 'soak', box.folder.terminals]);
  try {
    const counters = [];
    for (let code = 0; code < terminals; code++) counters.push(await box.create(link, counter(code)));
    const attach = (id) => ({ id, tty: box.attach(id) });
    const viewers = counters.slice(0, VIEWERS).map(({ id }) => attach(id));
    // This one is never disturbed itself, so its very bytes must hold each line once. It is repainted, from a
    // full reset on, only if it misses a whole host that has made a checkpoint.
    const witness = await box.create(link, counter(0));
    const witnessTty = attach(witness.id).tty;
    const allCount = () =>
      Promise.all([...viewers.map(({ tty }) => tty), witnessTty].map((tty) => tty.shows(/line \d|END/)));
    await allCount();
    const before = await resources(box);

    const filler = join(box.folder.terminals, 'filler');
    const run = {
      box,
      link,
      counters,
      viewers,
      attach,
      exits: new Map(),
      filler,
      diskBytes: DISK_BYTES,
      isDiskFull: false,
    };
    const tally = {};
    const plan = fc.sample(fc.noBias(fc.tuple(fc.constantFrom(...Object.keys(faults)), fc.nat())), {
      seed,
      numRuns: faultCount,
    });
    for (const [name, random] of plan) {
      tally[name] = (tally[name] ?? 0) + 1;
      await faults[name](run, random);
    }
    if (run.isDiskFull) faults['disk full'](run);

    for (const [terminal, code] of run.exits)
      assert.equal((await link.request('terminal/waitForExit', { terminal })).exitCode, code);
    box.write('finish', '');
    let lines = 0;
    for (const { id: terminal, pid } of counters) {
      await link.request('terminal/waitForText', { terminal, pattern: 'END' });
      const { text } = await link.request('terminal/read', { terminal, scrollback: true });
      assertCounts(text);
      lines += lastCount(text);
      assert.equal((await link.request('terminal/find', { terminal })).pid, pid);
    }
    for (const { tty } of [...viewers, { tty: witnessTty }]) {
      await tty.shows(/END/);
      // A viewer of another size than its program shows a cropped picture until it is typed in.
      tty.type(' ');
      await eventually(() => assertCounts(tty.lines.join('\n')));
    }
    const paints = witnessTty.bytes.toString().split(FULL_RESET);
    for (const paint of paints) assertCounts(paint);
    // The scrollback grows with the length of the run, and is no leak.
    for (const { id: terminal } of [...counters, witness]) await link.request('terminal/clear', { terminal });
    let after;
    await until('daemons, descriptors and memory are back where they began', async () => {
      await delay(MEASURING_GAP_MS);
      after = await resources(box);
      return (
        after.daemons === before.daemons &&
        after.descriptors <= before.descriptors &&
        after.megabytes <= before.megabytes * MEMORY_SLACK
      );
    }).catch(() => assert.deepEqual(after, before));

    box.write('leave', '');
    for (const [code, { id: terminal }] of counters.entries()) {
      assert.equal((await link.request('terminal/waitForExit', { terminal })).exitCode, code);
    }
    return {
      faults: tally,
      lines,
      repaints: paints.length - 1,
      exitCodes: run.exits.size + counters.length,
      before,
      after,
    };
  } finally {
    await box.run(['stop']);
    execFileSync('umount', ['--lazy', box.folder.terminals]);
  }
}
