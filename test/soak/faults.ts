// What goes wrong in a soak run. Each fault gets the run's state, and a random number to vary itself with.
import { rmSync, writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { unless } from '../../ptyhost/system/files';
import { signal } from '../support/processes';
import { until } from '../support/until';

const hostOf = (box) => until('a host serves', async () => (await box.status()).host);

async function freeze(pid, milliseconds) {
  signal(pid, 'SIGSTOP');
  await delay(milliseconds);
  signal(pid, 'SIGCONT');
}

export const faults = {
  /** It does not wait for the next host, so the next fault may strike while that one starts. */
  'host killed': async ({ box }) => signal((await hostOf(box)).pid, 'SIGKILL'),
  'host terminated': async ({ box }) => signal((await hostOf(box)).pid, 'SIGTERM'),
  'host stopped': async ({ box }, random) => freeze((await hostOf(box)).pid, random % 400),
  handoff: ({ box }) => box.cli(['handoff']),
  async 'address deleted'({ box }) {
    await hostOf(box);
    rmSync(box.folder.address, { force: true });
  },
  async 'viewer killed'(run, random) {
    const place = random % run.viewers.length;
    run.viewers[place].tty.pty.kill(random % 3 ? 'SIGKILL' : 'SIGHUP');
    await run.viewers[place].tty.exited;
    run.viewers[place] = run.attach(run.counters[random % run.counters.length].id);
  },
  'viewer frozen': ({ viewers }, random) => freeze(viewers[random % viewers.length].tty.pid, random % 400),
  resize({ viewers }, random) {
    const { tty } = viewers[random % viewers.length];
    tty.resize(40 + (random % 120), 10 + (random % 40));
    tty.type(' ');
  },
  /** Toggles, so that other faults strike while it is full. */
  'disk full'(run) {
    run.isDiskFull = !run.isDiskFull;
    if (run.isDiskFull) unless(['ENOSPC'], () => writeFileSync(run.filler, Buffer.alloc(run.diskBytes)));
    else rmSync(run.filler);
  },
  async exit({ box, link, exits }, random) {
    const code = random % 200;
    const { id } = await box.create(link, `sleep 0.${random % 10}; exit ${code}`);
    exits.set(id, code);
  },
};
