import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { commandOf, isAlive, signal, whenDead } from '../support/processes';
import { inSandbox } from '../support/sandbox';
import { until } from '../support/until';

const hostsIn = (box) => box.processes.filter((pid) => commandOf(pid).includes('--pty-host'));

describe("the host's life", () => {
  it(
    'status starts nothing',
    inSandbox(async (box) => {
      assert.deepEqual(await box.json(['status']), { host: null, keepers: [] });
      assert.deepEqual(box.processes, []);
    }),
  );

  it(
    'publishes an owner-only address, and leaves our process tree and session',
    inSandbox(async (box) => {
      await box.start('sleep 999');
      const { host, keepers } = await box.json(['status']);
      assert.equal(statSync(host.addressFile).mode & 0o777, 0o600);
      const sessionOf = (pid) => readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ')[3];
      assert.equal(new Set([process.pid, host.pid, keepers[0].pid].map(sessionOf)).size, 3);
    }),
  );

  it('exits ten seconds after the last terminal and client, unless either comes back', () => {
    // A host that is kept must outlast one that became idle after it and has gone.
    const idle = inSandbox(async (box) => {
      await box.cli(['wait', await box.start('true'), '--exit']);
      const idleSince = Date.now();
      const { host } = await box.status();
      await whenDead(host.pid);
      assert.ok(Date.now() - idleSince >= 9900);
      assert.ok(!existsSync(host.addressFile));
      await until('the keeper has left too', () => box.processes.length === 0);
    });
    const kept = (keep, meanwhile) =>
      inSandbox(async (box) => {
        await box.cli(['ls']);
        const { host } = await box.status();
        await keep(box);
        await meanwhile();
        assert.equal((await box.status()).host.pid, host.pid);
      });
    const byClient = async (box) => (await box.link()).session();
    return kept((box) => box.start('sleep 999'), kept(byClient, idle))();
  });

  it(
    'L4: twenty clients at once get one host and one keeper',
    inSandbox(async (box) => {
      const ids = await Promise.all(Array.from({ length: 20 }, () => box.start('sleep 999')));
      await until('the other hosts have left', () => hostsIn(box).length === 1);
      assert.deepEqual((await box.json(['ls'])).map(({ id }) => id).sort(), ids.sort());
      assert.equal((await box.status()).keepers.length, 1);
    }),
  );

  it(
    'L4: a stopped host is slow, not dead',
    inSandbox(async (box) => {
      const id = await box.start('sleep 999');
      const { host } = await box.status();
      signal(host.pid, 'SIGSTOP');
      const listing = box.json(['ls']);
      // A second client's own time-out measures the twenty seconds.
      assert.equal((await box.run(['wait', id, '--exit', '--timeout', '20'])).code, 124);
      assert.deepEqual(hostsIn(box), [host.pid]);
      signal(host.pid, 'SIGCONT');
      assert.equal((await listing)[0].id, id);
      assert.equal((await box.status()).host.pid, host.pid);
    }),
  );

  it(
    'L4: a leaving host removes only its own address',
    inSandbox(async (box) => {
      await box.start('sleep 999');
      const { from, to } = await box.json(['handoff']);
      await whenDead(from);
      assert.equal(JSON.parse(readFileSync(box.folder.address, 'utf8')).pid, to);
    }),
  );

  for (const [manner, reply] of [
    ['is silent', () => ''],
    [
      'plays along',
      (line) =>
        `${JSON.stringify({ jsonrpc: '2.0', id: JSON.parse(line).id, result: { nonce: 'n', proof: 'p' } })}\n`,
    ],
  ]) {
    it(
      `L5: a stranger on a stale port that ${manner} gets no secret, and its pid no signal`,
      inSandbox(async (box) => {
        await box.cli(['ls']);
        const address = JSON.parse(readFileSync(box.folder.address, 'utf8'));
        await box.reboot();
        const sleeper = box.tty(['sleep', '999']);
        let heard = '';
        const stranger = createServer((socket) =>
          socket
            .on('error', () => socket.destroy())
            .on('data', (line) => {
              heard += line;
              socket.write(reply(line));
            }),
        );
        await once(stranger.listen(0, '127.0.0.1'), 'listening');
        writeFileSync(
          box.folder.address,
          JSON.stringify({ ...address, pid: sleeper.pid, port: stranger.address().port }),
        );

        await box.start('echo private').finally(() => stranger.close());
        assert.ok(isAlive(sleeper.pid));
        assert.deepEqual(
          [
            ...new Set(
              heard
                .trim()
                .split('\n')
                .map((line) => JSON.parse(line).method),
            ),
          ],
          ['session/hello'],
        );
        assert.ok(!heard.includes(address.secret));
      }),
    );
  }

  it(
    'L7: publishes its address again when the file is deleted or damaged',
    inSandbox(async (box) => {
      await box.start('sleep 999');
      const before = await box.status();
      for (const harm of [
        () => rmSync(box.folder.address),
        () => writeFileSync(box.folder.address, '{"por'),
      ]) {
        harm();
        await until('the address is back', async () => (await box.status()).host);
        assert.deepEqual(await box.status(), before);
      }
    }),
  );

  it(
    'holdfast stop ends everything, and no viewer starts it again',
    inSandbox(async (box) => {
      const id = await box.start('echo up; sleep 999');
      const [awake, frozen] = [box.attach(id), box.attach(id)];
      await Promise.all([awake.shows(/up/), frozen.shows(/up/)]);
      signal(frozen.pid, 'SIGSTOP');
      assert.deepEqual(await box.json(['stop']), { stopped: 1 });
      signal(frozen.pid, 'SIGCONT');
      await Promise.all([awake.exited, frozen.exited]);
      assert.deepEqual(box.processes, []);
      assert.equal((await box.info(id)).ending.reason, 'stopped');
    }),
  );

  it(
    'V5: a close escalates, and holds when the host dies at once',
    inSandbox(async (box) => {
      const id = await box.start("trap 'echo hup' HUP; echo up; while :; do sleep 0.1; done");
      await box.waitFor(id, 'up');
      const { pid } = await box.info(id);
      const closing = box.json(['close', id]);
      await box.waitFor(id, 'hup');
      await box.killHost();
      const { state, collection, exitCode } = await closing;
      assert.deepEqual(
        { state, collection, exitCode },
        { state: 'sleeping', collection: 'trashed', exitCode: 137 },
      );
      assert.ok(!isAlive(pid));
    }),
  );

  it(
    "a close ends a foreground program that ignores the hang-up, and spares nohup's",
    inSandbox(async (box) => {
      const id = await box.cli(['new']);
      await box.cli([
        'send',
        id,
        '--enter',
        `nohup sleep 999 >/dev/null 2>&1 & sh -c "trap '' HUP; echo pids $! \\$\\$ .; exec sleep 999"`,
      ]);
      const { match } = await box.json(['wait', id, '--text', 'pids \\d+ \\d+ \\.']);
      const [spared, stubborn] = match.match(/\d+/g).map(Number);
      await box.cli(['close', id]);
      await whenDead(stubborn);
      assert.ok(isAlive(spared));
      signal(spared, 'SIGKILL');
    }),
  );
});
