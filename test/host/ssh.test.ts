import assert from 'node:assert/strict';
import { buildRelease } from '../support/builds';
import { assertCounts, COUNTER, lastCount } from '../support/counter';
import { inSandbox } from '../support/sandbox';
import { connectBySsh } from '../support/sshd';
import { until } from '../support/until';

const overSsh = (test) =>
  inSandbox((near) =>
    inSandbox(async (far) => {
      const network = await connectBySsh(near, far);
      const there = (args, options) => near.cli(['--ssh', 'far', ...args], options);
      try {
        await test({ near, far, network, there });
      } finally {
        for (const tty of near.ttys) tty.pty.kill('SIGKILL');
        network.cut();
      }
    })(),
  );

describe('another machine', () => {
  it(
    'says what to do until Holdfast is installed, then runs verbs with its own environment',
    overSsh(async ({ near, far, there }) => {
      for (const verb of ['ls', 'new'])
        assert.match((await near.run(['--ssh', 'far', verb])).stderr, /Run: holdfast remote install far/);
      assert.match(await near.cli(['remote', 'install', 'far']), /is on far/);

      const name = `it's "$(touch hit)" \\ !x 🚀`;
      const script = 'echo "far=$FAR near=$NEAR"; read line; echo "got $line"; exit 6';
      await there(['new', '--name', name, '--', 'sh', '-c', script], { env: { NEAR: 'secret' } });
      assert.deepEqual(
        (await far.json(['ls'])).map((terminal) => terminal.name),
        [name],
      );
      await there(['send', name, '--enter', '-'], { input: 'piped' });
      assert.equal((await near.run(['--ssh', 'far', 'wait', name, '--exit'])).code, 6);
      assert.equal(await there(['read', name]), 'far=yes near=\npiped\ngot piped');
      assert.deepEqual(await near.json(['status']), { host: null, keepers: [] });
    }),
  );

  it(
    'an attach goes on at its offset after the link is cut in mid-output, and through an update there',
    overSsh(async ({ near, far, network, there }) => {
      await near.cli(['remote', 'install', 'far']);
      const id = await far.start(COUNTER);
      const tty = near.tty(near.command(['--ssh', 'far', 'attach', id]));
      const countsOn = (seen = lastCount(tty.screen)) => tty.shows(() => lastCount(tty.screen) > seen + 20);
      await countsOn();

      network.cut();
      await until('the far side has lost its viewer', async () => (await far.info(id)).viewers === 0);
      assert.match((await near.run(['--ssh', 'far', 'ls'])).stderr, /Cannot reach far: .*refused/);
      await tty.shows(() => tty.bytes.includes('holdfast: reconnecting'));
      await network.mend();
      await countsOn(lastCount(await far.cli(['read', id])));

      const runtime = await buildRelease(near.path('next'), { version: '99.0.0' });
      await near.cli(['remote', 'install', 'far'], { runtime });
      await there(['ls']);
      assert.equal((await far.status()).host.version, '99.0.0');
      tty.type('\r');
      await tty.shows(/END/);
      assertCounts(tty.bytes.toString());

      await there(['stop']);
      await tty.exited;
      assert.equal((await far.status()).host, null);
    }),
  );

  it(
    'takes no option of ssh for a host',
    inSandbox(async (box) => {
      assert.match((await box.run(['--ssh=-oProxyCommand=true', 'ls'])).stderr, /is not an SSH host/);
    }),
  );
});
