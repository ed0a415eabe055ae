import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { buildAllergic, buildRelease } from '../support/builds';
import { assertCounts, COUNTER, lastCount } from '../support/counter';
import { isAlive, signal, whenDead } from '../support/processes';
import { inSandbox } from '../support/sandbox';
import { until } from '../support/until';

function countsOn(tty) {
  const seen = lastCount(tty.screen);
  return tty.shows(() => lastCount(tty.screen) > seen + 20);
}

/** Runs the counter under a viewer through a disturbance. The viewer's very bytes must hold each line once. */
async function countThrough(box, disturb) {
  const id = await box.start(COUNTER);
  const { pid } = await box.info(id);
  const tty = box.attach(id);
  await countsOn(tty);
  const options = (await disturb(tty)) ?? {};
  await countsOn(tty);
  tty.type('\r');
  await tty.shows(/END/);
  assertCounts(tty.lines.join('\n'));
  assertCounts(tty.bytes.toString());
  assertCounts(await box.cli(['read', id, '--scrollback'], options));
  assert.equal((await box.json(['ls'], options))[0].pid, pid);
}

describe('what a terminal survives', () => {
  it(
    'a killed viewer',
    inSandbox(async (box) => {
      const id = await box.start(COUNTER);
      for (const name of ['SIGKILL', 'SIGHUP']) {
        const tty = box.attach(id);
        await countsOn(tty);
        tty.pty.kill(name);
        await tty.exited;
      }
      const tty = box.attach(id);
      await countsOn(tty);
      tty.type('\r');
      await tty.shows(/END/);
      assertCounts(tty.lines.join('\n'));
    }),
  );

  it(
    'kill -9 of the host',
    inSandbox((box) =>
      countThrough(box, async (tty) => {
        for (let round = 0; round < 3; round++) {
          await box.killHost();
          await countsOn(tty);
        }
      }),
    ),
  );

  it(
    'holdfast handoff',
    inSandbox((box) =>
      countThrough(box, async () => {
        for (let round = 0; round < 3; round++) {
          const { from, to } = await box.json(['handoff']);
          assert.notEqual(to, from);
          await whenDead(from);
        }
      }),
    ),
  );

  it(
    'a build with another protocol, under a viewer of the first',
    inSandbox(async (box) => {
      const runtime = await buildRelease(box.path('next'), { version: '99.0.0', protocol: 99 });
      await countThrough(box, async () => {
        await box.cli(['ls'], { runtime });
        const { host } = await box.status();
        assert.deepEqual([host.version, host.protocol], ['99.0.0', 99]);

        const outdated = await box.run(['ls']);
        assert.match(outdated.stderr, /speaks protocol 99.*Reload the window/);
        assert.equal((await box.status()).host.pid, host.pid);
        return { runtime };
      });
    }),
  );

  it(
    'kill -9 of the host with no client: the keeper starts another, which holds no pty',
    inSandbox(async (box) => {
      const id = await box.start(COUNTER);
      const { pid } = await box.killHost();
      const held = readdirSync(`/proc/${pid}/fd`).map(
        (fd) => existsSync(`/proc/${pid}/fd/${fd}`) && readlinkSync(`/proc/${pid}/fd/${fd}`),
      );
      assert.deepEqual(
        held.filter((target) => /ptmx|pts/.test(target)),
        [],
      );
      await box.cli(['send', id, '--enter']);
      await box.waitFor(id, 'END');
      assertCounts(await box.cli(['read', id, '--scrollback']));
    }),
  );

  it(
    'an exit while no host runs keeps its last output and its code',
    inSandbox(async (box) => {
      const id = await box.start('until [ -e go ]; do sleep 0.02; done; echo last words; exit 9');
      const [{ pid }, { host }] = [await box.info(id), await box.status()];
      signal(host.pid, 'SIGSTOP');
      box.write('go', '');
      await whenDead(pid);
      signal(host.pid, 'SIGKILL');
      assert.equal((await box.run(['wait', id, '--exit'])).code, 9);
      assert.equal(await box.cli(['read', id]), 'last words');
    }),
  );

  it(
    'a dead keeper costs its processes, and not their records',
    inSandbox(async (box) => {
      const id = await box.start('echo here; sleep 999');
      const { pid } = await box.info(id);
      signal((await box.status()).keepers[0].pid, 'SIGKILL');
      await until('it sleeps', async () => (await box.info(id)).ending?.reason === 'lost');
      await whenDead(pid);
      assert.ok(isAlive((await box.info(await box.start('sleep 999'))).pid));
    }),
  );

  for (const way of ['a viewer', 'holdfast send']) {
    it(
      `a paste in flight through ${way} arrives exactly once`,
      inSandbox(async (box) => {
        const paste = Array.from({ length: 300_000 }, (_, index) => `${index};`).join('');
        const id = await box.start(
          `stty raw -echo; echo ready; head -c ${paste.length} > got; sha256sum got; cat > extra`,
        );
        await box.waitFor(id, 'ready');
        const tty = box.attach(id);
        await tty.shows(/ready/);
        const sent = way === 'a viewer' ? tty.type(paste) : box.cli(['send', id, '-'], { input: paste });
        await until(
          'the paste has begun',
          () => existsSync(box.path('got')) && statSync(box.path('got')).size > 0,
        );
        await box.killHost();
        await box.killHost();
        await sent;
        await tty.shows(new RegExp(createHash('sha256').update(paste).digest('hex')));
        tty.type('.');
        await until(
          'a later key has arrived',
          () => existsSync(box.path('extra')) && statSync(box.path('extra')).size > 0,
        );
        assert.equal(statSync(box.path('extra')).size, 1);
      }),
    );
  }

  it(
    'input that the keeper took, but a dead host never confirmed, is not typed again',
    inSandbox(async (box) => {
      const id = await box.start('stty -echo; echo ready; cat');
      await box.waitFor(id, 'ready');
      const link = await box.link();
      const type = (sequence, text) =>
        link.request('terminal/input', { terminal: id, sender: 'me', sequence, data: btoa(text) });
      await type(1, 'once\r');
      await box.killHost();
      await type(1, 'once\r');
      await type(2, 'next\r');
      await box.waitFor(id, 'next');
      assert.equal(await box.cli(['read', id]), 'ready\nonce\nnext');
    }),
  );
});

describe('output that kills every host', () => {
  it(
    'costs its own screen, and no process or other screen',
    inSandbox(async (box) => {
      const options = { runtime: await buildAllergic(box.path('allergic'), 'POISON') };
      const names = ['before', 'culprit', 'after'];
      for (const name of names) {
        await box.start(`stty -echo; echo ${name}; exec cat`, { ...options, flags: ['--name', name] });
        await box.waitFor(name, name);
      }
      const pids = async () => (await box.json(['ls'])).map(({ pid }) => pid);
      const [{ host }, before] = [await box.status(), await pids()];
      await box.run(['send', 'culprit', '--enter', 'POISON']);
      await whenDead(host.pid);
      await until('a host survives', async () => (await box.status()).host);
      await box.cli(['send', 'culprit', '--enter', 'alive']);
      await box.waitFor('culprit', 'alive');
      assert.deepEqual(await Promise.all(names.map((name) => box.cli(['read', name]))), [
        'before',
        'alive',
        'after',
      ]);
      assert.deepEqual(await pids(), before);
    }),
  );
});
