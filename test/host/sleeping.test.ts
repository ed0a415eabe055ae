import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { isAlive, signal, whenDead } from '../support/processes';
import { inSandbox } from '../support/sandbox';
import { readStored, rewriteRecord, whenStored } from '../support/stored';
import { until } from '../support/until';

const stateOf = async (box, id) => {
  const { state, collection, ending } = await box.info(id);
  return [ending?.reason ?? state, collection].join(' ');
};

describe('a sleeping terminal', () => {
  it(
    'comes back from a reboot in its last folder, under its old screen, with its command offered',
    inSandbox(async (box) => {
      mkdirSync(box.path("it's $here"));
      const id = await box.cli(['new', '--name', '<b>"desk"</b> $x 🚀']);
      await box.cli([
        'send',
        id,
        '--enter',
        "cd it*; printf '\\e[32mold %s\\e[0m\\n' screen; sh -c 'echo ran >> ~/runs; sleep 999'",
      ]);
      await whenStored(box, `terminals/${id}/screen.json`, 'old screen');
      await box.reboot();

      const { name, cwd, state, pid, ending } = await box.info(id);
      assert.deepEqual(
        [name, cwd, state, pid, ending.reason],
        ['<b>"desk"</b> $x 🚀', box.path("it's $here"), 'sleeping', null, 'lost'],
      );
      assert.match(await box.cli(['read', id]), /^old screen$/m);
      await box.attach(id).shows(/old screen\n── Saved .* interrupted by a restart/);

      await box.cli(['restore'], { env: { WAKER: 'the waker' } });
      await box.cli(['send', id, '--enter', 'echo "$PWD of $WAKER"']);
      await box.waitFor(id, "it's \\$here of the waker");
      await box.killHost();
      assert.match(
        await box.cli(['read', id]),
        /old screen\n── Saved.*\nThis was running.*: sh -c 'echo ran >> ~\/runs; sleep 999'\n/,
      );
      assert.equal(readFileSync(box.path('runs'), 'utf8'), 'ran\n');
    }),
  );

  it(
    'S7: brings back text and colour, and no mode of the old program',
    inSandbox(async (box) => {
      const id = await box.start(
        "printf '\\e[?1049h\\e[?1003h\\e[?1004h\\e[>1u\\e[?25l\\e[31mred'; sleep 999",
      );
      await whenStored(box, `terminals/${id}/screen.json`, 'red');
      await box.reboot();
      await box.cli(['wake', id, '--shell']);
      const tty = box.attach(id);
      await tty.shows(/red\n── Saved.*\n\$/);
      const { modes, buffer } = tty.emulator;
      assert.deepEqual(
        [buffer.active.type, modes.mouseTrackingMode, modes.sendFocusMode],
        ['normal', 'none', false],
      );
      assert.equal(buffer.active.getLine(buffer.active.baseY).getCell(0).getFgColor(), 1);
      assert.doesNotMatch(tty.bytes.toString(), /\x1b\[>1u/);
    }),
  );

  it(
    'is restored if it was lost, with its command, and not if it was ended on purpose',
    inSandbox(async (box) => {
      const start = (name) =>
        box.start(`echo ${name} >> runs; echo ${name}; sleep 999`, { flags: ['--name', name] });
      await start('stopped');
      await box.cli(['stop']);
      for (const name of ['lost', 'closed', 'slept']) await box.waitFor(await start(name), name);
      await box.cli(['close', 'closed']);
      await box.cli(['sleep', 'slept']);
      await box.cli(['save']);
      await box.reboot();
      rmSync(box.path('runs'));

      assert.deepEqual(
        (await box.json(['restore', '--fresh'])).started.map(({ name }) => name),
        ['lost'],
      );
      await box.waitFor('lost', 'lost');
      assert.equal(await box.cli(['read', 'lost']), 'lost');
      assert.equal(readFileSync(box.path('runs'), 'utf8'), 'lost\n');
      assert.deepEqual((await box.json(['restore'])).started, []);
    }),
  );

  it(
    'names a folder that is gone; a shell starts nearby, and a command not at all',
    inSandbox(async (box) => {
      mkdirSync(box.path('gone'));
      const shell = await box.cli(['new', '--cwd', 'gone']);
      const command = await box.start('sleep 999', { flags: ['--cwd', 'gone'] });
      await box.cli(['save']);
      await box.reboot();
      rmSync(box.path('gone'), { recursive: true });
      const { code, stderr } = await box.run(['restore']);
      assert.equal(code, 1);
      assert.match(stderr, new RegExp(`${command}.*gone does not exist`));
      await box.waitFor(
        shell,
        `The folder ${box.path('gone')} is gone, so this shell starts in ${box.home}\\.`,
      );
    }),
  );

  it(
    'L8: exits during a shutdown are losses',
    inSandbox(async (box) => {
      const ids = [
        await box.start('read; exit 0'),
        await box.start("trap 'exit 1' HUP; echo up; while :; do sleep 0.05; done"),
      ];
      await box.cli(['send', ids[0], '--enter']);
      await box.cli(['wait', ids[0], '--exit']);
      await box.waitFor(ids[1], 'up');
      signal((await box.info(ids[1])).pid, 'SIGHUP');
      await box.run(['wait', ids[1], '--exit']);
      const { host } = await box.status();
      signal(host.pid, 'SIGTERM');
      await whenDead(host.pid);
      await box.reboot();
      assert.deepEqual(
        (await box.json(['restore'])).started.map(({ id }) => id),
        ids,
      );
    }),
  );

  it(
    'stays ended if the machine ran on after its exit, and can still be woken',
    inSandbox(async (box) => {
      await box.start('sleep 999');
      const id = await box.cli(['new']);
      await box.cli(['send', id, '--enter', 'exit 3']);
      await box.run(['wait', id, '--exit']);
      await whenStored(box, `terminals/${id}/record.json.spare`, 'provisional');
      await rewriteRecord(box, id, ({ ending }) => ({ ending: { ...ending, at: Date.now() - 61_000 } }));
      const path = `terminals/${id}/record.json`;
      await until('the exit is confirmed', () => !readStored(box, path).includes('provisional'));
      await box.reboot();
      await box.cli(['restore']);
      assert.deepEqual([await stateOf(box, id), (await box.info(id)).exitCode], ['exited active', 3]);
      assert.ok(isAlive((await box.json(['wake', id])).pid));
    }),
  );

  it(
    'starts once, however many wake it together',
    inSandbox(async (box) => {
      const id = await box.start('sleep 999');
      await box.cli(['sleep', id]);
      const woken = await Promise.all([1, 2, 3, 4].map(() => box.json(['wake', id])));
      assert.equal(new Set(woken.map(({ pid }) => pid)).size, 1);
      await box.killHost();
      assert.equal((await box.info(id)).pid, woken[0].pid);
    }),
  );
});

describe('a record', () => {
  it(
    'is on disk by the time that its id is known',
    inSandbox(async (box) => {
      const { id } = await box.create(await box.link(), 'cat');
      assert.equal(JSON.parse(readStored(box, `terminals/${id}/record.json`)).id, id);
    }),
  );

  it(
    'keeps its list, look, note, link and branch through a reboot',
    inSandbox(async (box) => {
      const git = (...args) =>
        execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@t', ...args], {
          cwd: box.home,
          env: box.env,
          stdio: 'ignore',
        });
      git('init');
      git('commit', '--allow-empty', '-m', 'first');
      git('worktree', 'add', '-b', 'fix/it', 'tree');
      const id = await box.cli(['new', '--cwd', 'tree']);
      const marks = {
        list: 'Sprint 9',
        emoji: '🔥',
        icon: 'rocket',
        color: 'red',
        note: 'a\nb',
        link: 'https://example.com/1',
      };
      await box.cli(['set', id, ...Object.entries(marks).flatMap(([field, value]) => [`--${field}`, value])]);
      await whenStored(box, `terminals/${id}/record.json`, 'fix/it');
      await box.reboot();
      const [info] = await box.json(['ls', '--list', 'Sprint 9']);
      assert.deepEqual(info, { ...info, ...marks, git: { worktree: box.path('tree'), branch: 'fix/it' } });
      assert.equal((await box.json(['set', id, '--list', ''])).list, null);
      assert.match((await box.run(['set', id, '--link', 'javascript:alert(1)'])).stderr, /http or https/);
    }),
  );

  it(
    'is ended only after asking, is read-only while put away, and comes back',
    inSandbox(async (box) => {
      const id = await box.start('sleep 999');
      assert.match((await box.run(['archive', id])).stderr, /is running sleep.*--yes/);
      for (const [answer, state] of [
        ['n', 'running active'],
        ['y', 'slept archived'],
      ]) {
        const tty = box.tty(box.command(['archive', id]));
        await tty.shows(/End it\?/);
        tty.type(`${answer}\r`);
        await tty.exited;
        assert.equal(await stateOf(box, id), state);
      }
      for (const args of [
        ['wake', id],
        ['set', id, '--name', 'x'],
      ])
        assert.match((await box.run(args)).stderr, /read-only/);
      await box.cli(['trash', id]);
      assert.match((await box.run(['unarchive', id])).stderr, /is trashed/);
      await box.cli(['untrash', id]);
      await box.cli(['wake', id]);
      await box.cli(['close', id]);
      assert.equal(await box.cli(['reopen']), id);
      assert.equal(await stateOf(box, id), 'running active');
      await box.cli(['delete', id, '--yes']);
      assert.deepEqual(await box.json(['ls', '--all']), []);
      assert.ok(!existsSync(`${box.folder.terminals}/${id}`));
    }),
  );

  it(
    'is restored by the name of a save, with the layout of that time',
    inSandbox(async (box) => {
      const [kept, closed] = [await box.start('sleep 999'), await box.start('sleep 999')];
      const link = await box.link();
      const layout = { terminals: [kept, closed], arrangement: { groups: [[0, 1]] } };
      await link.request('layout/set', { workspace: '/w', layout });
      await box.cli(['save', 'desk']);
      await link.request('layout/set', { workspace: '/w', layout: { ...layout, arrangement: 'later' } });
      await box.cli(['close', closed]);
      const later = await box.start('sleep 999');
      await box.cli(['save', 'other']);
      link.close();
      await box.reboot();

      const { started, skipped } = await box.json(['restore', 'desk']);
      assert.deepEqual([started.map(({ id }) => id), skipped.map(({ id }) => id)], [[kept], [closed]]);
      assert.equal(await stateOf(box, later), 'lost active');
      const take = async () => (await box.link()).request('layout/takeRestored', { workspace: '/w' });
      assert.deepEqual([await take(), await take()], [layout, null]);
      assert.match((await box.run(['restore', 'nope'])).stderr, /No save is called "nope"/);
    }),
  );
});
