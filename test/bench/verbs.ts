import { randomBytes } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { typeFake, withFake } from '../support/fake-agent';
import { filler, startMany } from './fleet';
import { bareNode, inTurns, milliseconds, ratio, report, withSandbox } from './measure';
import { Probe } from './peers';

const ROUNDS = 9;

async function timeToScreen(box, id, options) {
  let probe;
  const time = await milliseconds(() => {
    probe = new Probe(box, box.command(['attach', id]), options);
    return probe.sees('READY');
  });
  probe.pty.kill('SIGKILL');
  await probe.exited;
  return time;
}

export const verbs = () =>
  withSandbox(async (box) => {
    const link = await box.link();
    const script = filler(box);
    const [full] = await startMany(box, link, 1, script);
    const wide = await box.start(`for n in 1 2 3; do tr -d '\\n' < lines; done; echo; echo READY; cat`, {
      flags: ['--size', '300x80'],
    });
    const sink = await box.start('stty raw -echo; exec cat > /dev/null');
    const spare = await box.start('cat');
    await delay(8000);
    const verb = (args, options) => () => milliseconds(() => box.cli(args, options));
    const { node, ...times } = await inTurns(ROUNDS, {
      node: bareNode,
      'attach, 10,000 lines': () => timeToScreen(box, full),
      'attach, 10,000 lines, at another size': () => timeToScreen(box, full, { cols: 90, rows: 40 }),
      'attach, one line of 3 MB in 300 columns': () => timeToScreen(box, wide, { cols: 300, rows: 80 }),
      ls: verb(['ls']),
      status: verb(['status']),
      read: verb(['read', full]),
      'read --scrollback': verb(['read', full, '--scrollback']),
      'wait --text': verb(['wait', full, '--text', 'READY']),
      send: verb(['send', sink, 'x']),
      'send, 2 MB': verb(['send', sink, '-'], { input: randomBytes(2e6) }),
      set: verb(['set', full, '--note', 'a note']),
      search: verb(['search', 'timeout']),
      recap: verb(['recap']),
      new: verb(['new', '--name', 'brief']),
      close: verb(['close', 'brief']),
      reopen: verb(['reopen']),
      archive: verb(['archive', 'brief', '--yes']),
      unarchive: verb(['unarchive', 'brief']),
      trash: verb(['trash', 'brief']),
      untrash: verb(['untrash', 'brief']),
      delete: verb(['delete', 'brief', '--yes']),
      agents: verb(['agents']),
      'integration status': verb(['integration', 'status', 'gemini']),
      'service status': verb(['service', 'status']),
      sleep: verb(['sleep', spare]),
      wake: verb(['wake', spare]),
      save: verb(['save']),
      restore: verb(['restore']),
      gc: verb(['gc']),
    });
    // These replace the host, so among the others they would leave it cold for every round.
    Object.assign(times, await inTurns(ROUNDS, { doctor: verb(['doctor']), handoff: verb(['handoff']) }));
    const rows = Object.entries(times).map(([name, time]) => [name, time, ratio(time / node)]);
    report(
      'Verbs, from start to exit or to a full screen, in ms',
      ['verb', 'time', '/ node -e 0'],
      [['node -e 0', node, ''], ...rows],
    );
  });

/** With a stand-in for the agent, since a real one's own start would be all that is measured. */
export const agents = withFake(async (box) => {
  const { id, conversation } = await typeFake(box);
  const started =
    (...args) =>
    async () => {
      let terminal;
      const time = await milliseconds(async () => {
        terminal = await box.cli(args);
      });
      await box.cli(['close', terminal]);
      // Starts are staggered.
      await delay(2000);
      return time;
    };
  const { node, ...times } = await inTurns(3, {
    node: bareNode,
    agent: started('agent', 'fake'),
    fork: started('fork', id),
    'resume --fork': started('resume', 'fake', conversation, '--fork'),
  });
  report(
    'Verbs that start an agent, in ms',
    ['verb', 'time', '/ node -e 0'],
    Object.entries(times).map(([name, time]) => [name, time, ratio(time / node)]),
  );
});

export const records = () =>
  withSandbox((few) =>
    withSandbox(async (many) => {
      for (const [box, count] of [
        [few, 10],
        [many, 1000],
      ])
        await startMany(box, await box.link(), count, 'echo READY');
      const rows = [];
      for (const args of [['ls'], ['ls', '--json'], ['recap'], ['search', 'READY'], ['gc']]) {
        const times = await inTurns(ROUNDS, {
          few: () => milliseconds(() => few.cli(args)),
          many: () => milliseconds(() => many.cli(args)),
        });
        rows.push([args.join(' '), times.few, times.many, ratio(times.many / times.few)]);
      }
      const cold = (box) => async () => {
        for (const link of box.links) link.close();
        await box.cli(['stop']);
        return milliseconds(() => box.cli(['ls']));
      };
      const times = await inTurns(5, { few: cold(few), many: cold(many) });
      rows.push(['ls, with no host running', times.few, times.many, ratio(times.many / times.few)]);
      report('Many records, in ms', ['verb', '10 records', '1,000 records', 'ratio'], rows);
    }),
  );
