import assert from 'node:assert/strict';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { errorCodes } from '../../ptyhost/protocol/errors';
import { MAX_MESSAGE_BYTES } from '../../ptyhost/protocol/limits';
import { inSandbox } from '../support/sandbox';

const line = (method, params) => `${JSON.stringify({ jsonrpc: '2.0', id: method, method, params })}\n`;

/** Sends raw bytes to the host, and returns the last thing that it says before it hangs up. */
async function lastReplyTo(box, bytes) {
  const socket = connect(JSON.parse(readFileSync(box.folder.address, 'utf8')).port, '127.0.0.1');
  await once(socket, 'connect');
  socket.write(bytes);
  return JSON.parse((await text(socket)).trim().split('\n').at(-1));
}

/** Runs bad input beside a terminal that must not notice. */
const besideTerminal = (abuse) =>
  inSandbox(async (box) => {
    const id = await box.start('cat', { flags: ['--name', 'bystander'] });
    const before = await box.status();
    await abuse(box);
    await box.cli(['send', id, '--enter', 'unharmed']);
    await box.waitFor(id, 'unharmed\\nunharmed');
    assert.deepEqual(await box.status(), before);
    assert.equal((await box.json(['ls', '--all'])).length, 1);
  });

describe('bad input', () => {
  it(
    'to the CLI gets one line that names the cause',
    besideTerminal(async (box) => {
      for (const [args, cause] of [
        [['read', 'nobody'], /No terminal has the id or name "nobody"/],
        [['attach', 'bystander'], /needs a tty/],
        [['attach', 'bystander', '--detach-key', 'banana'], /detach key "banana"/],
        [['new', '--cwd', 'gone\nfolder'], /folder .*gone folder does not exist/],
        [['new', '--cwd', '.bashrc'], /is a file/],
        [['new', '--', 'no-such-shell'], /no-such-shell is not on PATH/],
        [['new', '--', './.bashrc'], /not executable/],
        [['new', '--size', '0x0'], /columns: must be a whole number from 2 to 2000/],
        [['new', '--size', '80x99999999999'], /rows: must be a whole number from 1 to 1000/],
        [['new', '--size', '-5x-5'], /such as 120x30/],
        [['new', '--name', '\x1b[31m'], /name: must not hold control characters/],
        [['wait', 'bystander'], /--exit/],
        [['wait', 'bystander', '--text', '('], /Invalid regular expression/],
        [['wait', 'bystander', '--exit', '--timeout', 'soon'], /number of seconds/],
        [['lss'], /unknown command 'lss'/],
      ]) {
        const { code, stdout, stderr } = await box.run(args);
        assert.deepEqual({ code, stdout }, { code: 1, stdout: '' }, args.join(' '));
        assert.match(stderr, /^holdfast: .+\n$/);
        assert.match(stderr, cause);
      }
    }),
  );

  it(
    'from a stranger gets a typed error and a hang-up',
    besideTerminal(async (box) => {
      for (const [bytes, kind] of [
        [line('terminal/list', {}), 'NotAuthenticated'],
        [
          line('session/hello', { nonce: 'n' }) + line('session/authenticate', { proof: 'wrong' }),
          'NotAuthenticated',
        ],
        ['POST / HTTP/1.1\r\nHost: localhost\r\n\r\n', 'InvalidMessage'],
        ['null\n', 'InvalidMessage'],
        ['{"jsonrpc":"2.0","method":"$/cancelRequest"}\n', 'InvalidMessage'],
        ['x'.repeat(10_000), 'MessageTooLarge'],
      ]) {
        assert.equal((await lastReplyTo(box, bytes)).error.code, errorCodes[kind], bytes.slice(0, 40));
      }
    }),
  );

  it(
    'from a client gets a typed error',
    besideTerminal(async (box) => {
      const link = await box.link();
      await assert.rejects(link.request('constructor', {}), { kind: 'UnknownMethod' });
      await assert.rejects(link.request('terminal/read', { terminal: 7 }), { kind: 'InvalidParams' });
      await assert.rejects(box.create(link, 'a\0b'), { kind: 'InvalidParams', message: /NUL/ });
      await assert.rejects(box.create(link, 'x'.repeat(MAX_MESSAGE_BYTES)), { kind: 'MessageTooLarge' });
    }),
  );

  it(
    'a pattern cannot hang the host',
    inSandbox(async (box) => {
      const id = await box.start(`echo ${'a'.repeat(60)}b; cat`);
      await box.waitFor(id, 'ab');
      assert.match((await box.run(['wait', id, '--text', '^(a+)+$'])).stderr, /takes too long/);
    }),
  );

  it(
    'a state folder that others can write to is refused',
    inSandbox(async (box) => {
      await box.cli(['ls']);
      await box.cli(['stop']);
      chmodSync(box.folder.root, 0o777);
      assert.match((await box.run(['new'])).stderr, /Others can write to the state folder/);
    }),
  );
});
