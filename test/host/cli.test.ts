import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { inSandbox } from '../support/sandbox';
import { until } from '../support/until';

describe('the CLI', () => {
  it(
    'starts, lists, types into, reads and closes a shell',
    inSandbox(async (box) => {
      mkdirSync(box.path('a b'));
      const id = await box.cli(['new', '--name', 'wörk 🚀', '--cwd', 'a b', '--size', '90x20']);
      await box.cli(['send', 'wörk 🚀', '--enter', 'stty size; pwd; echo "$HOLDFAST_TERMINAL"; holdfast ls']);
      await box.waitFor(id.slice(0, 4), 'wörk 🚀 +running');
      assert.match(
        await box.cli(['read', id]),
        new RegExp(`^20 90\n${box.path('a b')}\n${id}\nID +NAME`, 'm'),
      );

      const [{ name, state, collection, pid, cwd, exitCode, viewers, agent }] = await box.json(['ls']);
      assert.deepEqual(
        { name, state, collection, cwd, exitCode, viewers, agent },
        {
          name: 'wörk 🚀',
          state: 'running',
          collection: 'active',
          cwd: box.path('a b'),
          exitCode: null,
          viewers: 0,
          agent: null,
        },
      );
      await box.cli(['close', id]);
      assert.throws(() => process.kill(pid, 0), { code: 'ESRCH' });
      assert.deepEqual(await box.json(['ls']), []);
      assert.equal((await box.info(id)).collection, 'trashed');
      assert.match((await box.run(['send', id, 'x'])).stderr, /has no process/);
    }),
  );

  it(
    'follows the foreground program and the folder, and knows when a shell is busy',
    inSandbox(async (box) => {
      const terminal = await box.cli(['new']);
      const link = await box.link();
      const isBusy = async () => (await link.request('terminal/get', { terminal })).busy;
      await box.waitFor(terminal, '^\\$');
      assert.equal(await isBusy(), false);
      await box.cli(['send', terminal, '--enter', 'cd /usr; sleep 999']);
      await until('it shows', async () => (await box.info(terminal)).name === 'sleep');
      assert.deepEqual([(await box.info(terminal)).cwd, await isBusy()], ['/usr', true]);
      await box.cli(['send', terminal, '\x03']);
      await until('it is idle', async () => !(await isBusy()));
      await box.cli(['send', terminal, '--enter', 'sleep 999 &']);
      await until('a background job counts', isBusy);
    }),
  );

  it(
    'takes a name to mean the running terminal, and refuses to guess between two',
    inSandbox(async (box) => {
      const flags = ['--name', 'job'];
      await box.cli(['wait', await box.start('echo old', { flags }), '--exit']);
      await box.start('echo new; cat', { flags });
      await box.waitFor('job', 'new');
      await box.start('cat', { flags });
      assert.match((await box.run(['close', 'job'])).stderr, /"job" matches 2 terminals/);
    }),
  );

  it(
    'waits for an exit, for text that only scrolls by, or until a time-out',
    inSandbox(async (box) => {
      assert.equal((await box.run(['wait', await box.start('kill -TERM $$'), '--exit'])).code, 143);
      const id = await box.start('read go; echo needle; seq 1000; read');
      assert.equal((await box.run(['wait', id, '--text', 'needle', '--timeout', '0.2'])).code, 124);
      const link = await box.link();
      const found = link.request('terminal/waitForText', { terminal: id, pattern: '^ne+dle$' });
      await box.cli(['send', id, '--enter']);
      assert.deepEqual(await found, { match: 'needle' });
      await box.cli(['send', id, '--enter']);
      assert.match((await box.run(['wait', id, '--text', 'never'])).stderr, /ended before the text appeared/);
    }),
  );

  for (const [encoding, flags, key] of [
    ['by default', [], '\x1c'],
    ['as configured', ['--detach-key', 'ctrl-q'], '\x11'],
    ['under the kitty keyboard protocol', [], '\x1b[92;5u'],
  ]) {
    it(
      `detaches on its key ${encoding}, and leaves the tty clean`,
      inSandbox(async (box) => {
        const id = await box.start(
          "printf '\\e[?1049h\\e[?1002h\\e[?2004h\\e[?1004h\\e[?1h\\e[2;9r\\e[31mfull'; cat",
        );
        const script =
          'echo mine; before=$(stty -g); "$@"; [ "$before" = "$(stty -g)" ] && echo restored; read done';
        const tty = box.attach(id, { flags, through: ['sh', '-c', script, 'sh'] });
        const pristine = { ...tty.emulator.modes };
        await tty.shows(/full/);
        tty.type(`\x1b[200~${key}\x1b[201~kept${key}`);
        await tty.shows(/detached\]\nrestored/);
        assert.equal(tty.emulator.buffer.active.type, 'normal');
        assert.deepEqual(tty.emulator.modes, pristine);
        assert.ok(tty.lines.includes('mine'), 'the scrollback from before was erased');
        await box.waitFor(id, 'kept');
      }),
    );
  }

  it(
    'will not show a terminal inside itself',
    inSandbox(async (box) => {
      const id = await box.start('holdfast attach "$HOLDFAST_TERMINAL"; cat');
      await box.waitFor(id, 'cannot show itself');
    }),
  );

  it(
    'has help for every verb',
    inSandbox(async (box) => {
      const verbs = (await box.cli(['--help']))
        .split('Commands:')[1]
        .match(/(?<=^ {2})[a-z]+/gm)
        .filter((verb) => verb !== 'help');
      assert.ok(verbs.length >= 10);
      for (const verb of verbs)
        assert.match(await box.cli([verb, '--help']), new RegExp(`^Usage: holdfast ${verb}`));
      assert.deepEqual(box.processes, []);
    }),
  );
});
