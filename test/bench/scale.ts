import { setTimeout as delay } from 'node:timers/promises';
import { cpuSeconds, memoryKilobytes } from '../support/processes';
import { until } from '../support/until';
import { cpuPercent, daemonsOf, filler, SETTLE_MS, startMany, sumOver } from './fleet';
import { bareNode, inTurns, milliseconds, ratio, report, withSandbox } from './measure';
import { Probe, runIn, tmuxCommand } from './peers';

const megabytes = (pids) => sumOver(pids, memoryKilobytes) / 1024;

async function tmuxMegabytes(box, count, script) {
  const tmux = await tmuxCommand(box);
  for (let index = 0; index < count; index++)
    runIn(box, [...tmux, 'new', '-d', '-s', `s${index}`, '-x120', '-y30', script]);
  for (let index = 0; index < count; index++) {
    await until('tmux has read it', () =>
      runIn(box, [...tmux, 'capture-pane', '-pt', `s${index}:`]).includes('READY'),
    );
  }
  const size = megabytes([Number(runIn(box, [...tmux, 'display', '-p', '#{pid}']))]);
  runIn(box, [...tmux, 'kill-server']);
  return size;
}

async function showing(box, id) {
  const probe = new Probe(box, box.command(['attach', id]));
  await probe.sees('READY');
  return probe;
}

export const memory = () =>
  withSandbox(async (box) => {
    const script = filler(box);
    const tmux = await tmuxMegabytes(box, 100, script);
    const link = await box.link();
    const [id] = await startMany(box, link, 100, script);
    await delay(SETTLE_MS);
    const daemons = await daemonsOf(box);
    const [holdfast, idleCpu] = [megabytes(daemons), await cpuPercent(daemons, 20)];

    const viewer = await showing(box, id);
    const node = new Probe(box, [process.execPath, '-e', 'setInterval(() => {}, 1e6)']);
    await delay(SETTLE_MS);
    const [shown, bare] = [viewer, node].map(({ pty }) => megabytes([pty.pid]));
    for (const { pty } of [viewer, node]) pty.kill('SIGKILL');
    report(
      'Memory (PSS) in MB, and idle cost',
      ['measure', 'holdfast', 'peer', '', 'ratio'],
      [
        ['100 terminals of 10,000 lines', holdfast, tmux, 'tmux', ratio(holdfast / tmux)],
        ['one viewer', shown, bare, 'idle Node', ratio(shown / bare)],
        ['100 idle terminals, % of a core', idleCpu, '', '', ''],
      ],
    );
  });

export const scale = async () => {
  const rows = [];
  for (const count of [100, 1000]) {
    await withSandbox(async (box) => {
      const [link, script] = [await box.link(), filler(box)];
      await link.session();
      const filling = await milliseconds(() => startMany(box, link, count, script));
      await delay(SETTLE_MS);
      const daemons = await daemonsOf(box);
      const [size, cpu] = [megabytes(daemons), sumOver(daemons, cpuSeconds) * 1000];
      const handoff = await milliseconds(() => box.cli(['handoff']));
      rows.push([String(count), filling / count, cpu / count, handoff / count, size / count]);
    });
  }
  rows.push(['1000 / 100', ...[1, 2, 3, 4].map((column) => ratio(rows[1][column] / rows[0][column]))]);
  report(
    'For each terminal of 10,000 lines',
    ['terminals', 'start and fill, ms', 'CPU until parked, ms', 'handoff, ms', 'memory, MB'],
    rows,
  );
};

export const replacement = () =>
  withSandbox(async (box) => {
    const link = await box.link();
    const ids = await startMany(box, link, 100, filler(box));
    link.close();
    await delay(SETTLE_MS);
    const probe = await showing(box, ids.at(-1));
    /** The longest that a typist waits for an echo while `replace` runs. */
    const longestWait = async (replace) => {
      // A keeper backs off from hosts that die young.
      await delay(2500);
      let done = false;
      const replacing = replace().then(() => {
        done = true;
      });
      let longest = 0;
      do longest = Math.max(longest, await probe.time('@', '@'), (await delay(5)) ?? 0);
      while (!done);
      await replacing;
      return longest;
    };
    const times = await inTurns(5, {
      'kill -9': () => longestWait(() => box.killHost()),
      handoff: () => longestWait(() => box.cli(['handoff'])),
      node: bareNode,
    });
    probe.pty.kill('SIGKILL');
    const rows = ['kill -9', 'handoff'].map((way) => [
      way,
      times[way],
      times.node,
      ratio(times[way] / times.node),
    ]);
    report(
      'Replacing the host of 100 full terminals: until a viewer echoes, in ms',
      ['by', 'holdfast', 'node -e 0', 'ratio'],
      rows,
    );
  });

export const glance = () =>
  withSandbox(async (box) => {
    const link = await box.link();
    const quiet = await startMany(box, link, 100, filler(box));
    await delay(SETTLE_MS);
    const searching =
      (...args) =>
      () =>
        milliseconds(() => box.run(['search', ...args]));
    const times = await inTurns(3, {
      rare: searching('no such (text|line)'),
      common: searching('timeout'),
      node: bareNode,
    });
    report(
      'holdfast search over 100 x 10,000 lines, in ms',
      ['pattern', 'holdfast', 'node -e 0', 'ratio'],
      ['rare', 'common'].map((kind) => [kind, times[kind], times.node, ratio(times[kind] / times.node)]),
    );

    const terminals = [
      ...quiet.slice(10),
      ...(await startMany(box, link, 10, 'cd; while :; do cat lines; done', null)),
    ];
    const [host] = await daemonsOf(box);
    const costWith = (watched) => async () => {
      await link.request('preview/watch', { terminals: watched });
      await delay(1000);
      return cpuPercent([host], 6);
    };
    const cost = await inTurns(5, { closed: costWith([]), open: costWith(terminals) });
    report(
      "The host's CPU with 100 terminals, 10 of them flooding, in % of a core",
      ['no previews', '100 previews', 'ratio'],
      [[cost.closed, cost.open, ratio(cost.open / cost.closed)]],
    );
  });
