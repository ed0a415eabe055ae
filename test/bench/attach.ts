import { setTimeout as delay } from 'node:timers/promises';
import { awkwardLoads, generateLoad, LOADS } from './loads';
import { geometricMean, inTurns, median, percentile, ratio, report, withSandbox } from './measure';
import { peers, through } from './peers';

const LOAD_BYTES = 30e6;
const ROUNDS = 3;
const KEYSTROKES = 500;
/** As a fast typist does, so that nothing is batched. */
const KEY_GAP_MS = 5;

/** Each peer's rate in MB/s. */
function ratesOf(box, load, names = Object.keys(peers), size = undefined) {
  box.write('load', load);
  const script = "cd; stty -echo; echo READY; read; cat load; printf '\\n\\e[2K%s' @@@@; read";
  const rateOf = async (peer) =>
    Buffer.byteLength(load) /
    1000 /
    (await through(box, peer, script, (probe) => probe.time('\r', '@@@@'), size));
  return inTurns(ROUNDS, Object.fromEntries(names.map((peer) => [peer, () => rateOf(peer)])));
}

export const throughput = () =>
  withSandbox(async (box) => {
    const rows = [];
    const leads = [];
    for (const load of LOADS) {
      const rates = await ratesOf(box, generateLoad(load, LOAD_BYTES));
      leads.push(rates.holdfast / rates.tmux);
      rows.push([load, ...Object.values(rates), ratio(leads.at(-1))]);
    }
    rows.push(['geometric mean', ...Object.keys(peers).map(() => ''), ratio(geometricMean(leads))]);
    report('Throughput of 30 MB, in MB/s', ['load', ...Object.keys(peers), 'holdfast / tmux'], rows);
  });

export const awkward = () =>
  withSandbox(async (box) => {
    const names = ['bare pty', 'tmux', 'holdfast'];
    const rows = [];
    for (const [name, { load, size }] of Object.entries(awkwardLoads())) {
      const rates = await ratesOf(box, load, names, size);
      rows.push([name, ...Object.values(rates), ratio(rates.holdfast / rates.tmux)]);
    }
    report('Throughput of awkward loads, in MB/s', ['load', ...names, 'holdfast / tmux'], rows);
  });

const ECHOER = 'stty raw -echo; echo READY; exec cat';

async function keystrokes(probe) {
  const samples = [];
  for (let key = 0; key < KEYSTROKES; key++) {
    await delay(KEY_GAP_MS);
    // A multiplexer redraws the neighbours of a cell, so each key differs from those before it.
    const letter = '@#%&'[key % 4];
    samples.push(await probe.time(`\r${letter}`, letter));
  }
  return samples;
}

export const echo = () =>
  withSandbox(async (box) => {
    box.write('load', generateLoad('coloured', LOAD_BYTES));
    const flood = 'cd; echo READY; read; while :; do cat load; done';
    const samples = ['bare pty', 'tmux', 'holdfast'].map((peer) => ({ peer, quiet: [], busy: [] }));
    for (let round = 0; round < ROUNDS; round++) {
      for (const { peer, quiet, busy } of samples) {
        await through(box, peer, ECHOER, async (probe) => {
          quiet.push(...(await keystrokes(probe)));
          await through(box, peer, flood, async (flooder) => {
            flooder.pty.write('\r');
            busy.push(...(await keystrokes(probe)));
          });
        });
      }
    }
    const rows = samples.map(({ peer, quiet, busy }) => [
      peer,
      ...[quiet, busy].flatMap((times) => [median(times), percentile(times, 0.99)]),
    ]);
    const [bare, tmux, holdfast] = rows;
    rows.push(['holdfast - bare pty', holdfast[1] - bare[1], '', '', '']);
    rows.push(['holdfast / tmux', ...[1, 2, 3, 4].map((column) => ratio(holdfast[column] / tmux[column]))]);
    report(
      'Keystroke to echo, in ms',
      ['through', 'p50', 'p99', 'p50 beside a flood', 'p99 beside a flood'],
      rows,
    );
  });
