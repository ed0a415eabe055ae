import { setTimeout as delay } from 'node:timers/promises';
import { generateLoad, LOADS } from './loads';
import { geometricMean, inTurns, percentile, ratio, report, withSandbox } from './measure';
import { peers, through } from './peers';

const LOAD_BYTES = 30e6;
const ROUNDS = 3;
const KEYSTROKES = 500;
/** As a fast typist does, so that nothing is batched. */
const KEY_GAP_MS = 5;

const forEachPeer = (measure) =>
  Object.fromEntries(Object.keys(peers).map((peer) => [peer, () => measure(peer)]));

export const throughput = () =>
  withSandbox(async (box) => {
    const rows = [];
    const leads = [];
    for (const load of LOADS) {
      box.write('load', generateLoad(load, LOAD_BYTES));
      const script = "echo READY; read; cat load; printf '\\n\\e[2K%s' @@@@; read";
      const rates = await inTurns(
        ROUNDS,
        forEachPeer(
          async (peer) =>
            LOAD_BYTES /
            1000 /
            (await through(box, peer, `cd; ${script}`, (probe) => probe.time('\r', '@@@@'))),
        ),
      );
      leads.push(rates.holdfast / rates.tmux);
      rows.push([load, ...Object.values(rates), ratio(leads.at(-1))]);
    }
    rows.push(['geometric mean', ...Object.keys(peers).map(() => ''), ratio(geometricMean(leads))]);
    report('Throughput of 30 MB, in MB/s', ['load', ...Object.keys(peers), 'holdfast / tmux'], rows);
  });

export const echo = () =>
  withSandbox(async (box) => {
    const rows = [];
    for (const peer of Object.keys(peers)) {
      const times = await through(box, peer, 'stty raw -echo; echo READY; exec cat', async (probe) => {
        const samples = [];
        for (let key = 0; key < KEYSTROKES; key++) {
          await delay(KEY_GAP_MS);
          samples.push(await probe.time('@', '@'));
        }
        return samples;
      });
      rows.push([peer, percentile(times, 0.5), percentile(times, 0.99)]);
    }
    const [[, bare]] = rows;
    report(
      'Keystroke to echo, in ms',
      ['through', 'p50', 'p99', 'p50 / bare pty'],
      rows.map((row) => [...row, ratio(row[1] / bare)]),
    );
  });
