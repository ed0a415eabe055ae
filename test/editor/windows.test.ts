import assert from 'node:assert/strict';
import { useEditor } from '../support/editor/editor';
import { eventually } from '../support/eventually';

describe('Several windows', function () {
  const start = useEditor(this);

  it('each get their own terminals back, with or without a folder', async () => {
    const editor = await start();
    const windows = {
      api: await editor.open(editor.folder('api')),
      web: await editor.open(editor.folder('web')),
      empty: await editor.open(null),
      // The empty windows of one browser profile are one workspace to VS Code.
      other: await editor.open(null, await editor.newBrowserProfile()),
    };
    for (const [name, window] of Object.entries(windows)) {
      await window.newTerminal();
      await window.enter(`echo ${name}`);
      await window.untilText(/\n\$$/);
    }
    await editor.untilRestored(4);
    await editor.crash();
    await editor.untilRestored(8);
    for (const [name, window] of Object.entries(windows))
      await window.untilTabs(new RegExp(`^${name}$`, 'm'));
  });

  it('share a terminal whose size follows the last to type, and closing one of its tabs ends nothing', async () => {
    const editor = await start();
    const wide = await editor.open(editor.folder('api'));
    const { columns: wideColumns } = await wide.newTerminal();
    const narrow = await editor.open(editor.folder('web'));
    await narrow.page.setViewportSize({ width: 900, height: 600 });
    const { columns: narrowColumns } = await narrow.opening(async () => {
      await narrow.palette('Holdfast: Attach to Terminal…');
      await narrow.pick('bash');
    });
    assert.ok(narrowColumns < wideColumns);
    assert.equal((await editor.terminals())[0].size.columns, wideColumns);

    for (const [window, columns] of [
      [narrow, narrowColumns],
      [wide, wideColumns],
    ]) {
      await window.enter('stty size');
      await window.untilText(new RegExp(` ${columns}\n\\$$`));
    }

    await narrow.command('workbench.action.terminal.kill');
    await eventually(async () => assert.equal((await editor.terminals())[0].viewers, 1));
    await narrow.page.close();
    await wide.enter('echo alive');
    await wide.untilText(/^alive$/m);
    await wide.leave();
    assert.equal((await editor.terminals()).length, 1);
  });
});
