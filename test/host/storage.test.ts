import assert from 'node:assert/strict';
import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';
import { writeSettings } from '../../ptyhost/client/settings';
import { unless } from '../../ptyhost/system/files';
import { CREDENTIALS, GITHUB_TOKEN } from '../support/credentials';
import { isAlive, signal } from '../support/processes';
import { inSandbox } from '../support/sandbox';
import { filesHolding, readStored, storedFiles, whenStored, writeStored } from '../support/stored';
import { until } from '../support/until';

const DAY_MS = 86_400_000;

/** Runs a command in a mount namespace of its own, after a mount. */
const mounting = (...args) => [
  'unshare',
  '--map-root-user',
  '--mount',
  'sh',
  '-c',
  `mount ${args.join(' ')} && exec "$@"`,
  'sh',
];

async function configure(box, settings) {
  await box.link();
  await writeSettings(box.folder, settings);
}

describe('privacy', () => {
  it(
    'stores the visible screen alone, owner-only, and no environment',
    inSandbox(async (box) => {
      const id = await box.start('echo scrolled"-"away; seq 100; echo still"-"visible; cat', {
        env: { PRIVATE: 'only-in-memory' },
      });
      await whenStored(box, `terminals/${id}/screen.json`, 'still-visible');
      assert.deepEqual([...filesHolding(box, 'scrolled-away'), ...filesHolding(box, 'only-in-memory')], []);
      for (const path of storedFiles(box)) {
        assert.equal(
          (unless(['ENOENT'], () => statSync(join(box.folder.machine, path)).mode) ?? 0) & 0o077,
          0,
          path,
        );
      }
    }),
  );

  it(
    'masks credentials in screens, logs, commands, names and notes',
    inSandbox(async (box) => {
      await configure(box, { outputLogs: true, replayLines: 100 });
      box.write('secrets', CREDENTIALS.map(({ line }) => `${line}\n`).join(''));
      const made = await box.start(`cat secrets; cat # ${GITHUB_TOKEN}`, {
        flags: ['--size', '40x12', '--name', GITHUB_TOKEN],
      });
      await box.cli([
        'set',
        made,
        '--note',
        GITHUB_TOKEN,
        '--link',
        `https://example.com/?token=${GITHUB_TOKEN}`,
      ]);
      const shell = await box.cli(['new']);
      await box.cli(['send', shell, '--enter', `sh -c 'sleep 999; :' ${GITHUB_TOKEN}`]);
      await whenStored(box, `terminals/${made}/output.log`, 'BEGIN OPENSSH');
      await whenStored(box, `terminals/${shell}/record.json`, 'sleep 999');
      await box.cli(['save', GITHUB_TOKEN]);
      assert.match(readStored(box, `terminals/${made}/screen.json`), /remote: token \*/);
      for (const { secret } of CREDENTIALS) assert.deepEqual(filesHolding(box, secret.slice(-9)), [], secret);

      await box.killHost();
      await box.cli(['sleep', made]);
      await box.cli(['wake', made]);
      await box.cli(['save']);
      await box.reboot();
      assert.match((await box.run(['wake', made])).stderr, /held a credential/);
    }),
  );

  it(
    'masks a private key whose first line has scrolled away',
    inSandbox(async (box) => {
      const { line, secret } = CREDENTIALS.at(-1);
      box.write('key', `${line}\n${`${secret}\n`.repeat(40)}`);
      const id = await box.start('cat key; cat');
      await whenStored(box, `terminals/${id}/screen.json`, '*****');
      assert.deepEqual(filesHolding(box, secret.slice(0, 9)), []);
    }),
  );

  it(
    'replays as much scrollback as it is asked to',
    inSandbox(async (box) => {
      await configure(box, { replayLines: 50 });
      const id = await box.start('seq 500; printf end; cat');
      await whenStored(box, `terminals/${id}/screen.json`, 'end');
      await box.reboot();
      assert.equal((await box.cli(['read', id, '--scrollback'])).split('\n').length, 50 + 30);
    }),
  );

  it(
    'one setting deletes all terminal text, and stores no more',
    inSandbox(async (box) => {
      await configure(box, { outputLogs: true });
      const id = await box.cli(['new']);
      await box.cli(['send', id, '--enter', 'echo words; sleep 999']);
      await whenStored(box, `terminals/${id}/output.log`, 'words');
      await configure(box, { outputLogs: true, storeText: false });
      await until(
        'the text is gone',
        () => [...filesHolding(box, 'words'), ...filesHolding(box, 'sleep 999')].length === 0,
      );
      await box.cli(['send', id, '--enter', '\x03echo more words']);
      await box.waitFor(id, '^more words');
      await box.cli(['stop']);
      assert.deepEqual(filesHolding(box, 'words'), []);
    }),
  );

  for (const [doubt, content, complaint] of [
    ['cannot be read', '{ "storeText": false', /Cannot read .*settings.json/],
    ['is not valid', '{ "storeText": "yes" }', /storeText is not valid/],
  ]) {
    it(
      `stores no more text, and deletes none, while that setting ${doubt}`,
      inSandbox(async (box) => {
        const earlier = await box.start('echo earlier"-"words; cat');
        await box.waitFor(earlier, 'earlier-words');
        await box.cli(['stop']);
        writeStored(box, 'settings.json', content);
        assert.match((await box.run(['ls'])).stderr, complaint);
        await box.waitFor(await box.start('echo later"-"words; cat'), 'later-words');
        await box.cli(['stop']);
        assert.deepEqual(filesHolding(box, 'later-words'), []);
        assert.match(await box.cli(['read', earlier]), /earlier-words/);
      }),
    );
  }

  it(
    'Delete Forever leaves nothing on disk',
    inSandbox(async (box) => {
      await configure(box, { outputLogs: true });
      const id = await box.start('echo unique; cat', {
        flags: ['--name', 'unique'],
        env: { GIT_ASKPASS: '/bin/true' },
      });
      await box.waitFor(id, 'unique');
      await (await box.link()).request('layout/set', {
        workspace: '/w',
        layout: { terminals: [id], arrangement: 0 },
      });
      await box.cli(['save', 'desk']);
      await box.cli(['delete', id, '--yes']);
      await box.reboot();
      assert.deepEqual([...filesHolding(box, id), ...filesHolding(box, 'unique')], []);
      assert.deepEqual(await box.json(['ls', '--all']), []);
    }),
  );
});

describe('the state folder', () => {
  for (const [harm, edit, fault] of [
    ['truncated', (text) => text.slice(0, 40), /is damaged/],
    ['emptied', () => '', /is damaged/],
    ['edited by hand', (text) => text.replace('"active"', '"favourite"'), /has a bad collection/],
    ['of a newer format', (text) => text.replace('"format":1', '"format":2'), /is from a newer Holdfast/],
  ]) {
    it(
      `L9: a record that is ${harm} is kept aside and reported, and its last good copy is used`,
      inSandbox(async (box) => {
        const [id] = [await box.cli(['new', '--name', 'hurt']), await box.cli(['new', '--name', 'other'])];
        await box.cli(['stop']);
        const path = `terminals/${id}/record.json`;
        const damaged = edit(readStored(box, path));
        writeStored(box, path, damaged);
        const { stdout, stderr } = await box.run(['ls', '--json']);
        assert.deepEqual(
          JSON.parse(stdout).map(({ name }) => name),
          ['hurt', 'other'],
        );
        assert.match(stderr, fault);
        const [, aside] = /kept as \S+(terminals\S+)\./.exec(stderr);
        assert.ok(storedFiles(box).includes(aside) && aside.startsWith(path));
        assert.equal(readStored(box, aside), damaged);
      }),
    );
  }

  it(
    'reads a file with a BOM, CRLF and comments like a clean one',
    inSandbox(async (box) => {
      await box.link();
      writeStored(box, 'settings.json', '\ufeff{\r\n  // few\r\n  "scrollback": 5,\r\n}\r\n');
      const id = await box.start('seq 500; printf end; cat');
      await box.waitFor(id, 'end');
      const { stdout, stderr } = await box.run(['read', id, '--scrollback']);
      assert.deepEqual([stdout.trim().split('\n').length, stderr], [35, '']);
    }),
  );

  it(
    'rebuilds the record of a running terminal from its keeper',
    inSandbox(async (box) => {
      const id = await box.start('cat', { flags: ['--name', 'kept'] });
      await box.cli(['save']);
      const { pid } = await box.info(id);
      rmSync(join(box.folder.terminals, id), { recursive: true });
      await box.killHost();
      assert.deepEqual(
        (await box.json(['ls'])).map(({ name, pid }) => [name, pid]),
        [['kept', pid]],
      );
    }),
  );

  it(
    'L9: killing the host in mid-save never loses a record',
    inSandbox(async (box) => {
      const link = await box.link();
      const ids = [];
      for (let count = 0; count < 12; count++)
        ids.push((await box.create(link, count % 2 ? 'sleep 999' : 'true')).id);
      const confirmed = new Map();
      let writing = true;
      const writers = ids.map(async (terminal) => {
        for (let count = 1; writing; count++) {
          await link.request('terminal/update', { terminal, note: String(count) });
          confirmed.set(terminal, String(count));
        }
      });
      for (const moment of fc.sample(fc.nat(40), { seed: 4, numRuns: 15 })) {
        await delay(moment);
        await box.killHost();
        for (const id of ids) assert.equal(JSON.parse(readStored(box, `terminals/${id}/record.json`)).id, id);
      }
      writing = false;
      await Promise.all(writers);
      link.close();
      await box.reboot();
      const { stdout, stderr } = await box.run(['ls', '--json']);
      assert.deepEqual(
        [new Map(JSON.parse(stdout).map(({ id, note }) => [id, note])), stderr],
        [confirmed, ''],
      );
    }),
  );

  it(
    'L9: a full disk is reported, ends no terminal, and loses nothing once there is room',
    inSandbox(async (box) => {
      await box.link();
      await box.cli(['ls'], {
        through: mounting('-t tmpfs -o size=256k,mode=700 small', box.folder.terminals),
      });
      const disk = `/proc/${(await box.status()).host.pid}/root${box.folder.terminals}`;
      const before = await box.start('cat');
      assert.throws(() => writeFileSync(join(disk, 'filler'), Buffer.alloc(1e6)), { code: 'ENOSPC' });

      const renamed = await box.run(['set', before, '--name', 'renamed']);
      assert.match(renamed.stderr, /the disk is full/);
      const during = await box.start('read; exit 5');
      await box.cli(['send', during, '--enter']);
      assert.equal((await box.run(['wait', during, '--exit'])).code, 5);
      assert.ok(isAlive((await box.info(before)).pid));

      rmSync(join(disk, 'filler'));
      const stored = { folder: { machine: disk } };
      await whenStored(stored, `${before}/record.json`, 'renamed');
      await whenStored(stored, `${during}/record.json`, '"exitCode":5');
    }),
  );

  it(
    'L9: with the whole state folder full, terminals start, and a dead host is replaced',
    inSandbox(async (box) => {
      mkdirSync(box.folder.root);
      const holder = box.tty([
        ...mounting('-t tmpfs -o size=32m,mode=700 small', box.folder.root),
        'sh',
        '-c',
        'echo mounted; exec cat',
      ]);
      await holder.shows(/mounted/);
      const inside = {
        through: ['nsenter', '--target', String(holder.pid), '--user', '--mount', '--preserve-credentials'],
      };
      const flags = ['--cwd', box.home];
      const before = await box.start('cat', { ...inside, flags });
      await box.cli(['save'], inside);
      assert.throws(
        () => writeFileSync(`/proc/${holder.pid}/root${box.folder.root}/filler`, Buffer.alloc(33e6)),
        { code: 'ENOSPC' },
      );

      const during = await box.start('cat', { ...inside, flags });
      signal((await box.json(['status'], inside)).host.pid, 'SIGKILL');
      const running = (await box.json(['ls'], inside)).filter(({ pid }) => isAlive(pid));
      assert.deepEqual(
        running.map(({ id }) => id),
        [before, during],
      );
      await box.reboot();
    }),
  );

  it(
    "L6: two machines that share a home leave each other's terminals alone",
    inSandbox(async (box) => {
      const elsewhere = {
        through: mounting('--bind', box.write('machine-id', `${'f'.repeat(32)}\n`), '/etc/machine-id'),
      };
      const theirs = await box.start('sleep 999', elsewhere);
      await box.cli(['save'], elsewhere);
      await box.reboot();
      assert.deepEqual([await box.json(['ls', '--all']), (await box.json(['restore'])).started], [[], []]);
      await box.cli(['gc']);
      assert.deepEqual(
        (await box.json(['restore'], elsewhere)).started.map(({ id }) => id),
        [theirs],
      );
      await box.cli(['stop'], elsewhere);
    }),
  );

  it(
    'gc takes only what is old and that the user has not kept',
    inSandbox(async (box) => {
      const link = await box.link();
      const cases = {
        oldTrash: [8, { collection: 'trashed', name: 'named, yet trashed' }],
        newTrash: [6, { collection: 'trashed' }],
        forgotten: [31, {}],
        recent: [29, {}],
        named: [400, { name: 'mine' }],
        listed: [400, { list: 'mine' }],
        archived: [400, { collection: 'archived' }],
      };
      const ids = {};
      for (const name of Object.keys(cases)) ids[name] = (await box.create(link, 'true')).id;
      link.close();
      await box.cli(['stop']);
      for (const [name, [days, changes]] of Object.entries(cases)) {
        const [path, at] = [`terminals/${ids[name]}/record.json`, Date.now() - days * DAY_MS];
        const ending = { reason: 'exited', exitCode: 0, at };
        writeStored(
          box,
          path,
          JSON.stringify({ ...JSON.parse(readStored(box, path)), ...changes, movedAt: at, ending }),
        );
      }
      const { deleted, trashed } = await box.json(['gc', '--dry-run']);
      assert.deepEqual(
        [deleted, trashed].map((list) => list.map(({ id }) => id)),
        [[ids.oldTrash], [ids.forgotten]],
      );
      assert.equal((await box.json(['ls', '--all'])).length, 7);
      await until('the scheduled run has emptied the trash', async () => !(await box.info(ids.oldTrash)));
      assert.equal((await box.info(ids.forgotten)).collection, 'trashed');
      assert.deepEqual(await box.json(['gc']), { deleted: [], trashed: [], builds: [] });
    }),
  );
});
