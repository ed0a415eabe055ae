import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, readdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { MAX_UNAUTHENTICATED_CONNECTIONS } from '../../ptyhost/protocol/limits';
import { commandOf } from '../support/processes';
import { inSandbox, RUNTIME } from '../support/sandbox';
import { readStored } from '../support/stored';

const NOBODY = 65534;
const addressOf = (box) => JSON.parse(readFileSync(box.folder.address, 'utf8'));

describe('who can do what', () => {
  it(
    'another user of the machine gets nothing',
    inSandbox(async function (box) {
      if (process.getuid() !== 0) {
        assert.ok(!process.env.CI, 'Acting as a second user needs root.');
        this.skip();
      }
      const id = await box.start('echo private; cat');
      await box.cli(['save']);
      chmodSync(box.home, 0o755);
      cpSync(RUNTIME, box.path('theirs'), { recursive: true });
      cpSync(process.execPath, box.path('theirs/node'));
      const asNobody = (...args) =>
        spawnSync(box.path('theirs/node'), args, {
          uid: NOBODY,
          gid: NOBODY,
          env: box.env,
          cwd: '/',
          encoding: 'utf8',
        });

      const [socket] = readdirSync(box.folder.sockets).filter((name) => name.startsWith('keeper'));
      const attempts = {
        address: `fs.readFileSync(${JSON.stringify(box.folder.address)})`,
        screen: `fs.readFileSync(${JSON.stringify(join(box.folder.terminals, id, 'screen.json'))})`,
        keeper: `net.connect(${JSON.stringify(join(box.folder.sockets, socket))})`,
      };
      for (const [what, script] of Object.entries(attempts))
        assert.match(asNobody('-e', script).stderr, /EACCES/, what);
      assert.match(asNobody(box.path('theirs/cli.js'), 'read', id).stderr, /belongs to another user/);

      const request = JSON.stringify({
        jsonrpc: '2.0',
        id: 1,
        method: 'terminal/read',
        params: { terminal: id },
      });
      const { stdout } = asNobody(
        '-e',
        `s = net.connect(${addressOf(box).port}, '127.0.0.1'); s.write('${request}\\n'); s.pipe(process.stdout)`,
      );
      assert.match(stdout, /Send session\/hello/);
      assert.doesNotMatch(stdout, /private/);
    }),
  );

  it(
    'a web page that posts to the port starts nothing',
    inSandbox(async (box) => {
      await box.cli(['ls']);
      const body = `\n${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'session/stop', params: {} })}\n`;
      const before = await box.status();
      await assert.rejects(fetch(`http://127.0.0.1:${addressOf(box).port}/`, { method: 'POST', body }));
      assert.deepEqual(await box.status(), before);
    }),
  );

  it(
    'strangers who hold connections open do not lock the user out',
    inSandbox(async (box) => {
      await box.cli(['ls']);
      const strangers = [];
      for (let count = 0; count <= MAX_UNAUTHENTICATED_CONNECTIONS; count++) {
        strangers.push(connect(addressOf(box).port, '127.0.0.1'));
        await once(strangers.at(-1), 'connect');
      }
      assert.match(await text(strangers[0]), /Too many connections/);
      assert.deepEqual(await box.json(['ls']), []);
      assert.match(await text(strangers.at(-1)), /greeting took too long/);
      for (const stranger of strangers) stranger.destroy();
    }),
  );

  it(
    "a program's name and folder stay text in a table",
    inSandbox(async (box) => {
      const id = await box.start("mkdir $'\\e[2Jx'; cd $'\\e[2Jx'; echo up; exec -a $'\\e]0;t\\a' cat");
      await box.waitFor(id, 'up');
      assert.match(await box.cli(['ls']), /^[^\x1b\x07]*\[2Jx$/);
    }),
  );

  it(
    'no log or command line holds terminal text, the environment or the secret',
    inSandbox(async (box) => {
      const id = await box.start('cat', { env: { PRIVATE: 'in-environment' }, flags: ['--name', 'in-name'] });
      await box.cli(['send', id, '--enter', 'in-text']);
      const { secret } = addressOf(box);
      const commands = box.processes.map(commandOf).join();
      await box.killHost();
      await box.run(['read', 'in-request']);
      await box.cli(['stop']);
      const logs = readStored(box, 'logs/host.log') + readStored(box, 'logs/keeper.log');
      assert.match(logs, /serving 1 running/);
      for (const word of [secret, 'in-environment', 'in-name', 'in-text', 'in-request'])
        assert.ok(!(logs + commands).includes(word), word);
    }),
  );
});
