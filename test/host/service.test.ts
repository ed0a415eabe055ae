import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import plist from 'plist';
import { checkLogin } from '../../ptyhost/system/hazards';
import { launchdAgent, systemdUnit } from '../../ptyhost/system/service-files';
import { isAlive, signal } from '../support/processes';
import { inSandbox } from '../support/sandbox';
import { until } from '../support/until';

const AWKWARD = '/a b/100%i/$HOME/"q"/<&>\\x/holdfast';

describe('the service', () => {
  it(
    'is a unit that systemd accepts, whatever its path',
    inSandbox(async (box) => {
      const unit = box.write('holdfast.service', systemdUnit([AWKWARD, 'service', 'run']).content);
      const env = { ...box.env, XDG_RUNTIME_DIR: box.home };
      const { status, stdout, stderr } = spawnSync('systemd-analyze', ['--user', 'verify', unit], {
        env,
        encoding: 'utf8',
      });
      assert.deepEqual(
        [status, `${stdout}${stderr}`.split('\n').filter((line) => line.includes('holdfast'))],
        [0, []],
      );
      assert.ok(readFileSync(unit, 'utf8').includes(String.raw`"/a b/100%%i/$$HOME/\"q\"/<&>\\x/holdfast"`));
    }),
  );

  it('is a property list that parses, whatever its path', () => {
    const { ProgramArguments, KeepAlive, AbandonProcessGroup } = plist.parse(
      launchdAgent([AWKWARD, 'service']).content,
    );
    assert.deepEqual(
      [ProgramArguments.slice(-2), KeepAlive, AbandonProcessGroup],
      [[AWKWARD, 'service'], { SuccessfulExit: false }, true],
    );
  });

  it(
    'is installed and removed through systemctl, with a word on lingering',
    inSandbox(async (box) => {
      box.mock('systemctl', 'echo "$*" >> ~/calls');
      box.mock('loginctl', 'echo Linger=no');
      assert.match(await box.cli(['service', 'install']), /is running\.\n.*loginctl enable-linger/s);
      const unit = box.path('.config/systemd/user/holdfast.service');
      assert.match(readFileSync(unit, 'utf8'), /bin\/holdfast" "service" "run"\n/);
      assert.match(
        readFileSync(box.path('calls'), 'utf8'),
        /--user daemon-reload\n--user enable --now holdfast.service/,
      );
      await box.cli(['service', 'uninstall']);
      assert.ok(!existsSync(unit));

      box.mock('systemctl', 'echo "Failed to connect to bus" >&2; exit 1');
      assert.match((await box.run(['service', 'install'])).stderr, /failed: Failed to connect to bus/);
    }),
  );

  it(
    'restores at login, brings a dead host back, ends no terminal when restarted, and ends with holdfast stop',
    inSandbox(async (box) => {
      const id = await box.start('cat');
      await box.cli(['save']);
      await box.reboot();
      const startService = () => box.tty([`${box.folder.bin}/holdfast`, 'service', 'run']);
      const first = startService();
      const pid = await until('it is restored', async () => (await box.info(id)).pid);
      signal(first.pid, 'SIGTERM');
      await first.exited;
      assert.ok(isAlive(pid));

      await box.cli(['close', id]);
      await box.reboot();
      const second = startService();
      await until('it has started a host', async () => (await box.status()).host);
      await box.killHost();
      await box.cli(['stop']);
      assert.equal(await second.exited, 0);
    }),
  );
});

describe('under a systemd user manager', () => {
  const withManager = (box, script) => {
    mkdirSync(box.path('run/systemd'), { recursive: true });
    box.write('run/systemd/private', '');
    box.env.XDG_RUNTIME_DIR = box.path('run');
    box.mock('systemd-run', script);
  };

  it(
    'the host and the keeper each get a scope that outlasts a process killed for lack of memory',
    inSandbox(async (box) => {
      withManager(box, 'echo "$*" >> ~/scopes; while [ "$1" != -- ]; do shift; done; shift; exec "$@"');
      await box.start('cat');
      const scopes = readFileSync(box.path('scopes'), 'utf8');
      assert.match(scopes, /--scope --property=Delegate=yes .* --pty-host\n/);
      assert.match(scopes, /--scope --property=Delegate=yes .* --pty-keeper /);
    }),
  );

  it(
    'terminals start even if it refuses a scope',
    inSandbox(async (box) => {
      withManager(box, 'echo "Failed to connect to bus" >&2; exit 1');
      await box.waitFor(await box.start('echo ready; cat'), 'ready');
    }),
  );
});

describe('holdfast doctor', () => {
  it(
    'proves survival, and leaves nothing behind',
    inSandbox(async (box) => {
      const id = await box.start('cat');
      const { pid } = await box.info(id);
      const findings = await box.json(['doctor']);
      for (const check of ['addon', 'viewer', 'host', 'permissions']) {
        assert.equal(findings.find((finding) => finding.check === check).result, 'ok', check);
      }
      assert.deepEqual(
        (await box.json(['ls', '--all'])).map((terminal) => terminal.pid),
        [pid],
      );
    }),
  );

  it(
    'fails, with a remedy, on a folder that others can read',
    inSandbox(async (box) => {
      await box.link();
      chmodSync(box.folder.machine, 0o755);
      const { code, stdout } = await box.run(['doctor']);
      assert.equal(code, 1);
      assert.match(stdout, /failure permissions Other users have access.*\n +Run: chmod/);
    }),
  );

  it('L1: warns where a logout or a stopped unit would end terminals', () => {
    const user = '/user.slice/user-1000.slice';
    for (const [cgroup, killsUserProcesses, lingering, expected] of [
      [`${user}/user@1000.service/app.slice/run-r1.scope`, true, true, []],
      [`${user}/user@1000.service/app.slice/run-r1.scope`, false, false, ['logout']],
      [`${user}/session-3.scope`, false, false, []],
      [`${user}/session-3.scope`, true, true, ['logout']],
      ['/system.slice/code-server.service', false, null, ['cgroup']],
      ['/', false, null, []],
    ]) {
      const warnings = checkLogin({ cgroup, killsUserProcesses, lingering }).filter(({ remedy }) => remedy);
      assert.deepEqual(
        warnings.map(({ check }) => check),
        expected,
        cgroup,
      );
    }
  });
});
