import assert from 'node:assert/strict';
import { once } from 'node:events';
import { inSandbox } from '../support/sandbox';

describe('search', () => {
  it(
    'finds text in scrollback, behind a full-screen program and in saved screens, with its context',
    inSandbox(async (box) => {
      const saved = await box.start('echo an error to keep; cat', { flags: ['--name', 'saved'] });
      await box.waitFor(saved, 'keep');
      await box.cli(['save']);
      await box.reboot();
      const script =
        "echo before; printf 'an \\e[31mER\\e[0mROR [x]\\n'; seq 5000; printf '\\e[?1049hfull'; cat";
      const live = await box.start(script, { flags: ['--name', 'live'] });
      await box.waitFor(live, 'full');

      assert.equal(
        await box.cli(['search', 'err.r']),
        `saved (${saved})\n     1:an error to keep\n\nlive (${live})\n     1-before\n     2:an ERROR [x]\n     3-1`,
      );
      assert.deepEqual(
        (await box.json(['search', '-F', 'ERROR [x]'])).map(({ id, start, end }) => [id, start, end]),
        [[live, 3, 12]],
      );
      assert.equal((await box.run(['search', 'Error'])).code, 1);
      await box.cli(['trash', saved]);
      assert.equal((await box.json(['search', 'error'])).length, 1);
    }),
  );

  it(
    'shares its limit between terminals, and keeps the newest matches',
    inSandbox(async (box) => {
      for (const count of [900, 3])
        await box.waitFor(await box.start(`seq -f 'hit %g' ${count}; echo end; cat`), 'end');
      const { stdout, stderr } = await box.run(['search', '--json', '--limit', '7', 'hit']);
      assert.equal(
        JSON.parse(stdout)
          .map(({ text }) => text.slice(4))
          .join(),
        '897,898,899,900,1,2,3',
      );
      assert.match(stderr, /more matches/);
    }),
  );

  it(
    'cannot be hung by a pattern',
    inSandbox(async (box) => {
      await box.waitFor(await box.start(`echo ${'a'.repeat(60)}b; cat`), 'ab');
      assert.match((await box.run(['search', '^(a+)+$'])).stderr, /takes too long/);
      assert.equal((await box.json(['search', 'a+b'])).length, 1);
    }),
  );
});

describe('a preview', () => {
  it(
    'shows the screen in colour, follows it, and makes no viewer',
    inSandbox(async (box) => {
      const id = await box.start("stty -echo; printf '\\e]0;title\\a\\e[32mgreen\\n'; cat");
      await box.waitFor(id, 'green');
      const session = await (await box.link()).session();
      const next = async () => (await once(session.events, 'preview/screen'))[0].text;
      const [first] = await Promise.all([next(), session.request('preview/watch', { terminals: [id] })]);
      assert.match(first, /^\x1b\[[\d;]*32mgreen(\x1b\[0?m)?\r\n$/);
      const [second] = await Promise.all([next(), box.cli(['send', id, '--enter', 'more'])]);
      assert.match(second, /more/);
      assert.equal((await box.info(id)).viewers, 0);
    }),
  );
});
