import assert from 'node:assert/strict';
import {
  chmodSync,
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { buildRelease } from '../support/builds';
import { isAlive, signal, whenDead } from '../support/processes';
import { inSandbox, RUNTIME } from '../support/sandbox';

const versionOf = async (box) => (await box.status()).host.version;

function copyOfBuild(box, name, build) {
  cpSync(RUNTIME, box.path(name), { recursive: true });
  box.write(`${name}/build.json`, JSON.stringify({ builtAt: 1, ...build }));
  return box.path(name);
}

describe('updates', () => {
  it(
    "L1: killing the starter's whole process tree and group ends no terminal",
    inSandbox(async (box) => {
      const editor = box.tty(
        box.command(['new', '--name', 'kept', '--', 'cat'], {
          through: ['sh', '-c', '"$@"; echo started; sleep 999', 'sh'],
        }),
      );
      await editor.shows(/started/);
      const [before, [{ pid }]] = [await box.status(), await box.json(['ls'])];
      signal(-editor.pid, 'SIGKILL');
      await editor.exited;
      await box.cli(['send', 'kept', '--enter', 'alive']);
      await box.waitFor('kept', 'alive\\nalive');
      assert.deepEqual([await box.status(), isAlive(pid)], [before, true]);
    }),
  );

  it(
    "L2: the extension's folder is deleted and the editor's runtime moved, then removed",
    inSandbox(async (box) => {
      mkdirSync(box.path('editor'));
      copyFileSync(process.execPath, box.path('editor/node'));
      const runtime = copyOfBuild(box, 'extension', { version: '99.0.0' });
      // Without node on PATH, only the keeper's own executable can serve.
      const options = {
        runtime,
        through: ['sh', '-c', `shift; PATH=/nowhere exec ${box.path('editor/node')} "$@"`, 'sh'],
      };
      const id = await box.cli(['new', '--', '/bin/sh', '-c', 'echo here; read line'], options);
      const { pid } = await box.info(id);
      rmSync(runtime, { recursive: true });
      renameSync(box.path('editor'), box.path('moved'));
      await box.killHost();
      rmSync(box.path('moved'), { recursive: true });
      await box.killHost();
      await box.waitFor(await box.start('holdfast ls; cat'), `${id} .* running +${pid}`);
      assert.equal(await box.cli(['read', id]), 'here');
    }),
  );

  it(
    'L2: a staged build is removed only when nothing uses it',
    inSandbox(async (box) => {
      const [kept, passing, latest] = ['97.0.0', '98.0.0', '99.0.0'].map((version) => ({
        runtime: copyOfBuild(box, version, { version }),
      }));
      await box.start('cat', kept);
      await box.cli(['ls'], passing);
      await box.cli(['ls'], latest);
      for (const name of readdirSync(box.folder.builds)) utimesSync(join(box.folder.builds, name), 0, 0);
      await box.cli(['gc']);
      assert.deepEqual(readdirSync(box.folder.builds).sort(), ['97.0.0-1', '99.0.0-1']);
    }),
  );

  it(
    'L3: a newer client, an older one, then both together: the newest serves, with no fight',
    inSandbox(async (box) => {
      const older = { runtime: await buildRelease(box.path('older'), { version: '0.0.1', protocol: 0 }) };
      const newer = { runtime: await buildRelease(box.path('newer'), { version: '98.0.0', protocol: 98 }) };
      const newest = { runtime: copyOfBuild(box, 'newest', { version: '99.0.0' }) };
      const id = await box.start('echo up; cat');
      const { pid } = await box.info(id);
      assert.equal((await box.json(['ls'], newer))[0].pid, pid);
      const { host } = await box.status();
      assert.match((await box.run(['ls'], older)).stderr, /speaks protocol 98, not 0/);
      assert.deepEqual((await box.status()).host, host);

      await Promise.all([older, newest, newer, newest, older, newest].map((build) => box.run(['ls'], build)));
      assert.equal(await versionOf(box), '99.0.0');
      await whenDead(host.pid);
      assert.deepEqual([(await box.info(id)).pid, await box.cli(['read', id])], [pid, 'up']);
    }),
  );

  it(
    'a new host that cannot start leaves the old one serving, even after a crash, and says so',
    inSandbox(async (box) => {
      const id = await box.start('echo up; cat');
      const { host } = await box.status();
      const runtime = copyOfBuild(box, 'broken', { version: '99.0.0' });
      box.write('broken/host.js', 'throw new TypeError("it is broken")');
      const { code, stdout, stderr } = await box.run(['read', id], { runtime });
      assert.deepEqual([code, stdout, (await box.status()).host], [0, 'up\n', host]);
      assert.match(stderr, /99\.0\.0 does not start.*it is broken/);

      // An editor that starts makes its build current without running it.
      writeFileSync(box.folder.current, `${process.execPath}\n${join(box.folder.builds, '99.0.0-1')}\n`);
      assert.equal((await box.killHost()).version, host.version);
    }),
  );

  it(
    'P4: staging restores lost run bits, and an addon that cannot load shows the real error',
    inSandbox(async (box) => {
      const runtime = copyOfBuild(box, 'unpacked', { version: '99.0.0' });
      const addon = join('prebuilds', `${process.platform}-${process.arch}`);
      writeFileSync(join(runtime, addon, 'spawn-helper'), '');
      chmodSync(join(runtime, addon, 'spawn-helper'), 0o644);
      writeFileSync(
        join(runtime, addon, 'pty.node'),
        'not a library, but long enough to have the header of one. '.repeat(9),
      );
      assert.match(
        (await box.run(['new'], { runtime })).stderr,
        /Cannot start the keeper: .*pty\.node: invalid ELF header/,
      );
      const helper = join(box.folder.builds, '99.0.0-1', addon, 'spawn-helper');
      assert.ok(existsSync(helper) && statSync(helper).mode & 0o100);
    }),
  );
});
