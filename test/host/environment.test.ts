import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { inSandbox } from '../support/sandbox';
import { until } from '../support/until';

async function environmentOf(box, options) {
  await box.cli(['wait', await box.start('env -0 > env', options), '--exit']);
  return Object.fromEntries(
    readFileSync(box.path('env'), 'utf8')
      .split('\0')
      .map((pair) => pair.split(/=(.*)/s, 2)),
  );
}

describe("a terminal's environment", () => {
  it(
    "E3: is its caller's, not that of whoever started the host",
    inSandbox(async (box) => {
      await box.start('sleep 999', { env: { ONLY_A: '1' } });
      const environment = await environmentOf(box, { env: { ONLY_B: 'a=b\n$c', ELECTRON_RUN_AS_NODE: '1' } });
      assert.equal(environment.ONLY_B, 'a=b\n$c');
      const added = Object.keys(environment).filter(
        (name) => !(name in box.env) && !['', '_', 'SHLVL', 'ONLY_B'].includes(name),
      );
      assert.deepEqual(added.sort(), [
        'CLAUDE_CODE_PLUGIN_DIRS',
        'COLORTERM',
        'HOLDFAST_HOOK',
        'HOLDFAST_TERMINAL',
        'OPENCODE_CONFIG_CONTENT',
        'PWD',
      ]);
    }),
  );

  it(
    'E4: loses the markers of what the caller runs inside, and keeps settings',
    inSandbox(async (box) => {
      const markers = { CLAUDECODE: '1', CLAUDE_CODE_CHILD_SESSION: '1', CODEX_THREAD_ID: 't', TMUX: 'x' };
      const environment = await environmentOf(box, { env: { ...markers, CLAUDE_CONFIG_DIR: '/c' } });
      assert.deepEqual(
        Object.keys(markers).filter((name) => name in environment),
        [],
      );
      assert.equal(environment.CLAUDE_CONFIG_DIR, '/c');
    }),
  );

  it(
    "E6: has its caller's privileges and limits",
    inSandbox(async (box) => {
      const script = 'grep NoNewPrivs /proc/self/status; ulimit -t; echo end; cat';
      const confined = await box.start(script, {
        through: ['setpriv', '--no-new-privs', 'prlimit', '--cpu=999'],
      });
      const normal = await box.start(script);
      await box.waitFor(confined, 'NoNewPrivs:\\s+1\\n999');
      await box.waitFor(normal, 'NoNewPrivs:\\s+0\\nunlimited');
    }),
  );

  it(
    'E2: a running child reaches the ssh-agent of the latest viewer',
    inSandbox(async (box) => {
      const agentWithKey = async (name) => {
        const env = { SSH_AUTH_SOCK: box.path(`${name}.sock`) };
        await box.tty(['ssh-agent', '-D', '-a', env.SSH_AUTH_SOCK]).shows(/Agent pid/);
        execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', name, '-f', box.path(name)]);
        execFileSync('ssh-add', ['-q', box.path(name)], { env: { ...box.env, ...env } });
        return env;
      };
      const id = await box.start('while read line; do echo "got <$line>"; ssh-add -l; done', {
        env: await agentWithKey('first'),
      });
      await box.cli(['send', id, '--enter']);
      await box.waitFor(id, 'first \\(ED25519\\)');
      const tty = box.attach(id, { env: await agentWithKey('second') });
      await until('it is attached', async () => (await box.info(id)).viewers === 1);
      await box.cli(['send', id, '--enter']);
      await tty.shows(/second \(ED25519\)/);
      assert.deepEqual(tty.screen.match(/<.*>/g), ['<>', '<>']);
    }),
  );
});
