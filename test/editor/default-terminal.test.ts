import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { version } from '../../package.json';
import { useEditor } from '../support/editor/editor';
import { eventually } from '../support/eventually';
import { whenDead } from '../support/processes';

const DEFAULT = 'terminal.integrated.defaultProfile.linux';
const PROFILES = 'terminal.integrated.profiles.linux';

const untilDefaultShell = (window, pattern: RegExp) =>
  eventually(async () => assert.match(await window.run(({ vscode }) => vscode.env.shell), pattern));

async function useAsDefault(window) {
  await window.palette('Holdfast: Use as Default Terminal');
  await window.notification('New terminals are now').waitFor();
  assert.match(await window.run(({ vscode }) => vscode.env.shell), /tab-launcher/);
}

const plus = (window) => window.opening(() => window.command('workbench.action.terminal.new'));

/** Whether the active tab's process is the shell itself. */
async function assertOrdinary(window) {
  await window.enter('echo "pid=$$ [$HOLDFAST_TERMINAL]"');
  const { pid, text } = await window.untilText(/^pid=\d/m);
  assert.match(text, new RegExp(`^pid=${pid} \\[\\]$`, 'm'));
}

describe('Holdfast as the default terminal', function () {
  const start = useEditor(this);

  it('is offered once, serves +, Split and the keyboard, and is undone exactly', async () => {
    const editor = await start({
      settings: { [DEFAULT]: 'z', [PROFILES]: { z: { path: 'zsh', args: ['-l'] } } },
    });
    const before = editor.server.userSettings;
    const window = await editor.open();
    await editor.untilRestored(1);
    await window.newTerminal();
    await window
      .notification('Make every new terminal')
      .getByRole('button', { name: 'Use as Default' })
      .click();
    await untilDefaultShell(window, /tab-launcher.*zsh$/);

    await window.opening(() =>
      window.page
        .getByRole('button', { name: /^New Terminal/ })
        .last()
        .click(),
    );
    await window.opening(() => window.page.keyboard.press('Control+Shift+5'));
    await window.opening(() => window.command('workbench.action.terminal.newWithCwd', { cwd: '/usr' }));
    await window.enter('[[ -o login ]] && echo "login in $PWD"');
    await window.untilText(/^login in \/usr$/m);
    assert.deepEqual(
      (await window.tabs()).map(({ group }) => group),
      [0, 1, 1, 2],
    );
    await eventually(async () =>
      assert.deepEqual(
        (await editor.terminals()).map(({ program }) => program),
        Array(4).fill('zsh'),
      ),
    );

    await window.palette('Holdfast: Stop Using as Default Terminal');
    await untilDefaultShell(window, /^\/(usr\/)?bin\/zsh$/);
    await eventually(() => assert.deepEqual(editor.server.userSettings, before));
    await plus(window);
    await assertOrdinary(window);
    await window.newTerminal();
    assert.equal(await window.notification('Make every new terminal').count(), 0);
  });

  it('keeps three tabs in order and resizes no program through ten reloads, a quit and a crash', async () => {
    const editor = await start();
    const window = await editor.open();
    await useAsDefault(window);
    const names = ['one', 'two', 'three'];
    for (const name of names) {
      await plus(window);
      await window.enter(`echo ${name}`);
      await window.untilText(/\n\$$/);
    }
    await window.enter(`sh -c 'trap "echo resized >> winch" WINCH; echo ready; while :; do sleep 0.1; done'`);
    await window.untilText(/^ready$/m);
    const pids = async () => (await editor.terminals()).map(({ pid }) => pid);
    const before = await pids();
    const check = () =>
      window.untilTabs(...names.map((name) => new RegExp(`^\\$ echo ${name}\n${name}\n\\$`)));

    await editor.untilRestored(1);
    for (let reloads = 1; reloads <= 10; reloads++) {
      if (reloads === 5 || reloads === 6) await window.command('workbench.action.togglePanel');
      await window.reload();
      await editor.untilRestored(reloads + 1);
      await check();
    }
    await editor.quitAndRevive();
    await editor.untilRestored(12);
    await check();
    await editor.crash();
    await editor.untilRestored(13);
    await check();
    assert.deepEqual(await pids(), before);
    assert.ok(!existsSync(join(editor.folder(), 'winch')), 'The program was resized.');
  });

  it('revives its tabs, and adopts those of a crash, with shell integration off', async () => {
    const editor = await start({ settings: { 'terminal.integrated.shellIntegration.enabled': false } });
    const inner = editor.folder('project/inner');
    const window = await editor.open();
    await useAsDefault(window);
    await plus(window);
    await window.enter('cd inner');
    await eventually(async () => assert.equal((await editor.terminals())[0].cwd, inner));
    // VS Code looks at the folder two seconds after an Enter.
    await window.page.waitForFunction((cwd) => globalThis.terminalService.activeInstance.cwd === cwd, inner);
    await window.opening(() => window.command('workbench.action.terminal.split'));
    assert.equal((await editor.terminals())[1].cwd, inner);
    await window.enter('exit');
    await window.untilTabs(/cd inner/);
    await window.opening(() => window.command('workbench.action.createTerminalEditor'));
    await window.enter('echo editor');
    await window.command('workbench.action.terminal.renameWithArg', { name: 'my editor' });
    await eventually(async () => assert.equal((await editor.terminals())[1].name, 'my editor'));
    const check = async (starts) => {
      await editor.untilRestored(starts);
      await window.page.locator('.editor-group-container .xterm').first().click();
      await eventually(async () => {
        const tabs = await window.untilTabs(/^\$ cd inner\n\$$/, /^\$ echo editor\neditor\n\$$/);
        assert.deepEqual(
          tabs.map(({ place, title }) => [place, title]),
          [
            ['panel', 'bash'],
            ['editor', 'my editor'],
          ],
        );
      });
      assert.equal((await editor.terminals()).length, 2);
    };
    await check(1);
    await editor.quitAndRevive();
    await check(2);
    await editor.crash();
    await check(3);
  });

  it("leaves tasks, debugging and other extensions' terminals as they were", async () => {
    const tasks = [{ label: 'greet', type: 'shell', command: 'echo "[$HOLDFAST_TERMINAL]" > task; exit 3' }];
    const editor = await start();
    const folder = editor.folder('project', {
      '.vscode/tasks.json': JSON.stringify({ version: '2.0.0', tasks }),
      'program.js': "require('fs').writeFileSync('debugged', String(process.env.HOLDFAST_TERMINAL));",
    });
    const window = await editor.open();
    await useAsDefault(window);

    const exitCode = await window.run(async ({ vscode }) => {
      const ended = new Promise((resolve) => vscode.tasks.onDidEndTaskProcess(resolve));
      await vscode.tasks.executeTask((await vscode.tasks.fetchTasks()).find(({ name }) => name === 'greet'));
      return (await ended).exitCode;
    });
    assert.deepEqual([exitCode, readFileSync(join(folder, 'task'), 'utf8')], [3, '[]\n']);

    await window.run(({ vscode }, cwd) => {
      const launch = { type: 'node', request: 'launch', name: 'debug', console: 'integratedTerminal' };
      return vscode.debug.startDebugging(undefined, { ...launch, cwd, program: `${cwd}/program.js` });
    }, folder);
    await eventually(() => assert.equal(readFileSync(join(folder, 'debugged'), 'utf8'), 'undefined'));
    await eventually(async () =>
      assert.ok(await window.run(({ vscode }) => !vscode.debug.activeDebugSession)),
    );

    const { pid } = await window.opening(() =>
      window.run(({ vscode }) => vscode.window.createTerminal().show()),
    );
    await assertOrdinary(window);
    await window.run(({ vscode }) => vscode.window.activeTerminal.dispose());
    await whenDead(pid);
    assert.deepEqual(JSON.parse(await editor.cli('status', '--json')), { host: null, keepers: [] });
  });

  it('gives a plain shell without the extension, and on a machine that has only the synced settings', async () => {
    const editor = await start();
    const window = await editor.open();
    await useAsDefault(window);
    await editor.crash(async () => {
      for (const name of [`holdfast.holdfast-${version}`, 'extensions.json']) {
        rmSync(join(editor.server.scratch, 'extensions', name), { recursive: true });
      }
    });
    assert.match((await plus(window)).text, /extension is not running.*ordinary terminal/s);
    await assertOrdinary(window);
    assert.doesNotMatch((await plus(window)).text, /waiting/);

    await editor.crash(async () => rmSync(editor.server.environment.HOLDFAST_HOME, { recursive: true }));
    assert.equal((await plus(window)).text, '$');
    await assertOrdinary(window);
  });
});
