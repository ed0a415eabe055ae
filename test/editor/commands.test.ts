import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { buildRelease } from '../support/builds';
import { useEditor } from '../support/editor/editor';
import { eventually } from '../support/eventually';
import { signal, whenDead } from '../support/processes';

describe('Opening and closing tabs', function () {
  const start = useEditor(this);

  it('splits, opens from the + menu, detaches for good, attaches and closes', async () => {
    const editor = await start();
    const window = await editor.open();
    await window.newTerminal();
    await window.opening(() => window.palette('Holdfast: Split Terminal'));
    await window.opening(async () => {
      await window.page.getByRole('button', { name: 'Launch Profile' }).click();
      await window.page.getByRole('menuitem', { name: 'Holdfast', exact: true }).click({ delay: 200 });
    });
    assert.deepEqual(
      (await window.tabs()).map(({ group }) => group),
      [0, 0, 1],
    );
    const [, , third] = await editor.terminals();

    await window.enter('echo third');
    await window.untilText(/^third$/m);
    await window.palette('Holdfast: Rename Terminal…');
    await window.page.getByText('Name of the terminal').waitFor();
    await window.page.keyboard.insertText('$(bug) build');
    await window.page.keyboard.press('Enter');
    await eventually(async () => assert.equal((await editor.terminals())[2].name, '$(bug) build'));
    await window.palette('Holdfast: Detach Terminal');
    await window.untilTabs(/^\$$/, /^\$$/);
    await editor.untilRestored(1);
    await window.reload();
    await editor.untilRestored(2);
    await window.untilTabs(/^\$$/, /^\$$/);

    await window.palette('Holdfast: Attach to Terminal…');
    await window.pick('$(bug) build');
    await window.untilTabs(/^\$$/, /^\$$/, /^third$/m);
    await window.palette('Holdfast: Close Terminal');
    await whenDead(third.pid);
    await window.untilTabs(/^\$$/, /^\$$/);
    await window.enter('exit');
    await window.untilTabs(/^\$$/);
    assert.equal((await editor.terminals()).length, 1);
  });

  it('ends idle shells at once, and asks one question about all the busy ones', async () => {
    const editor = await start();
    const window = await editor.open();
    for (const program of ['sleep 999', 'cat', 'true']) {
      await window.newTerminal();
      await window.enter(program);
    }
    await window.untilText(/true\n\$$/);
    const programs = async () => (await editor.terminals()).map(({ program }) => program);
    await eventually(async () => assert.deepEqual(await programs(), ['sleep', 'cat', 'bash']));

    await window.command('workbench.action.terminal.killAll');
    await eventually(async () => assert.deepEqual(await programs(), ['sleep', 'cat']));
    assert.match(await window.answerDialog('Reopen'), /2 terminals are still running/);
    await window.untilTabs(/sleep 999/, /cat/);

    await window.command('workbench.action.terminal.killAll');
    await window.answerDialog('Keep Running');
    const kept = (await editor.terminals()).map(({ program, detached }) => [program, detached]);
    assert.deepEqual(kept, [
      ['sleep', true],
      ['cat', true],
    ]);
  });

  it('ends a program that ignores SIGHUP, even when the host is down at the close', async () => {
    const editor = await start();
    const window = await editor.open();
    await window.newTerminal();
    await window.enter(`sh -c 'trap "" HUP TERM; echo pid=$$; exec sleep 999'`);
    const pid = Number(/^pid=(\d+)/m.exec((await window.untilText(/^pid=\d+/m)).text)[1]);
    await window.command('workbench.action.terminal.kill');
    await window.page.locator('.monaco-dialog-box').waitFor();
    signal(JSON.parse(await editor.cli('status', '--json')).host.pid, 'SIGKILL');
    await window.answerDialog('End');
    await whenDead(pid);
  });

  it('gives a relaunched tab a new shell, and ends the idle one', async () => {
    const editor = await start();
    const window = await editor.open();
    await window.newTerminal();
    const [{ pid }] = await editor.terminals();
    await window.command('workbench.action.terminal.relaunch');
    await whenDead(pid);
    await eventually(async () =>
      assert.deepEqual(
        (await editor.terminals()).map(({ viewers }) => viewers),
        [1],
      ),
    );
    await window.enter('echo "in $HOLDFAST_TERMINAL"');
    await window.untilTabs(new RegExp(`^in ${(await editor.terminals())[0].id}$`, 'm'));
  });

  it('asks for a reload when a newer Holdfast with another protocol has taken over, and keeps its tab', async () => {
    const editor = await start();
    const window = await editor.open();
    await window.newTerminal();
    const newer = await buildRelease(join(editor.server.scratch, 'newer'), {
      version: '999.0.0',
      protocol: 999,
    });
    execFileSync(process.execPath, [join(newer, 'cli.js'), 'ls'], { env: editor.server.environment });
    await window.palette('Holdfast: Attach to Terminal…');
    await window.notification('Reload this window').getByRole('button', { name: 'Reload Window' }).waitFor();
    await window.enter('echo alive');
    await window.untilTabs(/^alive$/m);
  });

  it('notices the close of an editor tab that has moved between groups', async () => {
    const editor = await start();
    const window = await editor.open();
    await window.command('workbench.action.files.newUntitledFile');
    await window.opening(() => window.palette('Holdfast: New Terminal in Editor Area'));
    const [{ id, pid }] = await editor.terminals();
    await window.command('workbench.action.moveEditorToRightGroup');
    await window.page.locator('.editor-group-container').nth(1).locator('.xterm').click();
    await window.page.keyboard.type('echo moved\n');
    await editor.cli('wait', id, '--text', 'moved\\s+\\$', '--timeout', '20');
    await window.command('workbench.action.closeActiveEditor');
    await whenDead(pid);
  });
});
