import assert from 'node:assert/strict';
import { createHash, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { HoldfastError } from '../../ptyhost/protocol/errors';
import { Viewer } from '../../ptyhost/viewer/viewer';
import { cpuSeconds, descriptorCount, memoryKilobytes, signal } from '../support/processes';
import { inSandbox } from '../support/sandbox';
import { until } from '../support/until';

const numbers = (count) => Array.from({ length: count }, (_, index) => index + 1);

describe('ptys and queues', () => {
  it(
    'P6: a program that asks without end, and never reads, runs on',
    inSandbox(async (box) => {
      const id = await box.start(
        "stty raw -echo; yes $'\\e[5n' | tr -d '\\n' | head -c 4000000; echo over; sleep 999",
      );
      await box.waitFor(id, 'over');
    }),
  );

  it(
    'P1: every byte, then the exit code, a hundred times, half with a slow reader',
    inSandbox(async (box) => {
      const expected = `${numbers(20_000).join('\r\n')}\r\nEND`;
      const round = async (slow) => {
        const link = await box.link();
        const { id } = await box.create(link, 'read go; seq 20000; printf END; exit 7');
        const chunks = [];
        const show = (bytes, shown) => {
          if (chunks.push(bytes) === 1) viewer.type(Buffer.from('\r'));
          if (slow) setTimeout(shown, 30);
          else shown();
        };
        const viewer = new Viewer(
          link,
          { size: { columns: 120, rows: 30 }, show, holdInput: () => undefined },
          { terminal: id },
        );
        const { exitCode } = await viewer.run();
        link.close();
        assert.ok(Buffer.concat(chunks).toString().endsWith(expected));
        assert.equal(exitCode, 7);
      };
      for (let batch = 0; batch < 10; batch++)
        await Promise.all(numbers(10).map((index) => round(index % 2 === 0)));
    }),
  );

  it(
    'P1: the same with no viewer, and on a tty that is slow to read',
    inSandbox(async (box) => {
      const unattached = await box.start('seq 20000; printf END; exit 7');
      assert.equal((await box.run(['wait', unattached, '--exit'])).code, 7);
      assert.ok(
        (await box.cli(['read', unattached, '--scrollback'])).endsWith(
          `${numbers(20_000).slice(-10_000).join('\n')}\nEND`,
        ),
      );

      const id = await box.start('echo ready; read go; seq 20000; printf END; exit 7');
      const tty = box.attach(id, { through: ['sh', '-c', '"$@"; echo " code $?"; read done', 'sh'] });
      await tty.shows(/ready/);
      tty.pty.pause();
      await box.cli(['send', id, '--enter']);
      await box.run(['wait', id, '--exit']);
      tty.pty.resume();
      await tty.shows(/END code 7/);
      assert.deepEqual(tty.lines.slice(tty.lines.indexOf('1'), -1), numbers(20_000).map(String));
    }),
  );

  it(
    'P2: a 2 MB paste waits, without spinning, for a program that reads late',
    inSandbox(async (box) => {
      const paste = randomBytes(2_000_000);
      const id = await box.start(
        `stty raw -echo; echo ready; until [ -e go ]; do sleep 0.1; done; head -c ${paste.length} | sha256sum; read`,
      );
      await box.waitFor(id, 'ready');
      await box.cli(['send', id, '-'], { input: paste });
      const [keeper] = (await box.status()).keepers;
      const before = cpuSeconds(keeper.pid);
      const other = await box.start('sleep 2; echo unhindered');
      await box.waitFor(other, 'unhindered');
      assert.ok(cpuSeconds(keeper.pid) - before < 0.5, 'the keeper spins');
      box.write('go', '');
      await box.waitFor(id, createHash('sha256').update(paste).digest('hex'));
    }),
  );

  it(
    'P3: a shell holds no foreign descriptor, and 600 terminals leave none behind',
    inSandbox(async (box) => {
      await box.start('sleep 999');
      await box.start('sleep 999');
      const third = await box.start('ls -l /proc/$$/fd; echo listed; sleep 999');
      await box.waitFor(third, 'listed');
      const targets = (await box.cli(['read', third])).match(/(?<=-> ).*/g);
      assert.equal(new Set(targets).size, 1, targets.join());
      assert.match(targets[0], /^\/dev\/pts\//);

      const link = await box.link();
      const cycle = async () =>
        link.request('terminal/close', { terminal: (await box.create(link, 'exec sleep 999')).id });
      await cycle();
      const { host, keepers } = await box.status();
      const counts = () => [host, ...keepers].map(({ pid }) => descriptorCount(pid));
      const before = counts();
      for (let batch = 0; batch < 30; batch++) await Promise.all(numbers(20).map(cycle));
      await until('the counts are back', () => counts().every((count, index) => count <= before[index]));
    }),
  );

  it(
    'P5: an exit that races resize, write and close gives a typed error at most',
    inSandbox(async (box) => {
      const bystander = await box.start('cat');
      const before = await box.status();
      const link = await box.link();
      const session = await link.session();
      for (let round = 0; round < 100; round++) {
        const { id: terminal } = await box.create(link, round % 2 ? 'exit 3' : 'sleep 0.003');
        const size = { columns: 80 + round, rows: 24 };
        const attached = session.request('viewer/attach', { terminal, viewer: 'v', size, leads: true });
        for (const columns of [0, -1, 1e9, 40])
          session.notify('viewer/resize', { size: { columns, rows: 10 } });
        const results = await Promise.allSettled([
          attached,
          session.request('viewer/input', { sequence: 1, data: btoa('x'.repeat(9000)) }),
          session.request('terminal/input', { terminal, sender: 's', sequence: 1, data: btoa('y') }),
          session.request('terminal/close', { terminal }),
        ]);
        for (const { reason } of results.filter(({ status }) => status === 'rejected')) {
          assert.ok(reason instanceof HoldfastError && reason.kind === 'NotRunning', reason);
        }
      }
      await box.cli(['send', bystander, '--enter', 'unharmed']);
      await box.waitFor(bystander, 'unharmed\\nunharmed');
      assert.deepEqual(await box.status(), before);
    }),
  );

  it(
    'P6: a frozen viewer and an endless title stall nothing and grow no queue',
    inSandbox(async (box) => {
      const flood = "yes | head -c 30000000; printf '\\e]0;'; head -c 100000000 /dev/zero | tr '\\0' t";
      const id = await box.start(`echo ready; read go; ${flood}; printf '\\a'; touch done; echo over; read`);
      const tty = box.attach(id);
      await tty.shows(/ready/);
      signal(tty.pid, 'SIGSTOP');
      await box.cli(['send', id, '--enter']);
      const { host, keepers } = await box.status();
      let peak = 0;
      await until(
        'the flood is over',
        () => {
          peak = Math.max(peak, ...[host, ...keepers].map(({ pid }) => memoryKilobytes(pid)));
          return existsSync(box.path('done'));
        },
        55_000,
      );
      assert.ok(peak < 200_000, `${peak} KB`);
      signal(tty.pid, 'SIGCONT');
      await tty.shows(/y\nover$/);
      assert.ok(tty.bytes.length < 3_000_000);
    }),
  );

  it(
    'P7: a flood finishes through five lost viewers, and the last one can scroll through its end',
    inSandbox(async (box) => {
      const id = await box.start('read go; seq 5000000; touch done; read');
      await box.cli(['send', id, '--enter']);
      for (let round = 0; round < 5; round++) {
        const tty = box.attach(id);
        await tty.shows(/\d/);
        tty.pty.kill(round % 2 ? 'SIGHUP' : 'SIGKILL');
      }
      const tty = box.attach(id);
      await until('the flood is over', () => existsSync(box.path('done')));
      const expected = numbers(10_000)
        .map((index) => 4_990_000 + index)
        .join();
      await tty.shows(() => tty.screen.endsWith('5000000') && tty.lines.slice(-10_000).join() === expected);
    }),
  );
});
