import assert from 'node:assert/strict';
import { useEditor } from '../support/editor/editor';
import { eventually } from '../support/eventually';
import { isAlive, whenDead } from '../support/processes';

const LINES = Array.from({ length: 300 }, (_, index) => index + 1).join('\n');
const SCREEN = new RegExp(`^\\$ seq 300; sleep 999\n${LINES}$`);

describe('A terminal in the editor', function () {
  const start = useEditor(this);

  it('keeps its process, one tab and its exact text until the user closes it and confirms', async () => {
    const editor = await start();
    const window = await editor.open();
    await window.newTerminal();
    await window.enter('seq 300; sleep 999');
    await window.untilTabs(SCREEN);
    const [{ id, pid }] = await editor.terminals();

    const events = {
      reload: () => window.reload(),
      'closing and reopening the page': () => window.leave().then(() => window.load()),
      'killing the extension host': () => window.killExtensionHost(),
      'quit and revive': () => editor.quitAndRevive(),
      'kill -9 of the server': () => editor.crash(),
    };
    let starts = 1;
    for (const [name, happen] of Object.entries(events)) {
      await editor.untilRestored(starts++);
      await happen();
      await editor.untilRestored(starts);
      const [tab] = await window.untilTabs(SCREEN);
      const terminals = (await editor.terminals()).map((it) => [
        it.id,
        it.pid,
        it.tabs.map((tab) => tab.pid),
      ]);
      assert.deepEqual(terminals, [[id, pid, [tab.pid]]], `after ${name}`);
      await eventually(async () => assert.equal((await window.tabs())[0].title, 'sleep', `after ${name}`));
    }

    await window.focus();
    await window.page.getByRole('button', { name: /^Kill Terminal/ }).click();
    await window.page.locator('.monaco-dialog-box').waitFor();
    assert.ok(isAlive(pid));
    assert.match(await window.answerDialog('End'), /sleep is still running/);
    await whenDead(pid);
  });

  it('comes back from the editor area after a crash, with no stray shell', async () => {
    const editor = await start();
    const window = await editor.open();
    await window.newTerminal();
    await window.enter('echo first');
    await window.opening(() => window.palette('Holdfast: New Terminal in Editor Area'));
    await window.enter('echo second');
    assert.equal((await window.untilText(/^second$/m)).place, 'editor');
    await editor.untilRestored(1);
    await editor.crash();
    await editor.untilRestored(2);
    await eventually(async () => {
      const texts = (await window.tabs()).map(({ text }) => text);
      assert.deepEqual(texts.sort(), ['$ echo first\nfirst\n$', '$ echo second\nsecond\n$']);
    });
  });

  it('is opened by the workspace that holds its folder when the CLI made it, and by no other', async () => {
    const editor = await start();
    await editor.cli(
      'new',
      '--name',
      'server',
      '--cwd',
      editor.folder('project/api'),
      '--',
      'sh',
      '-c',
      'echo ours; cat',
    );
    await editor.cli('new', '--cwd', editor.folder('project-two'), '--', 'cat');
    const window = await editor.open();
    await editor.untilRestored(1);
    const [tab] = await window.untilTabs(/^ours$/);
    assert.equal(tab.title, 'server');
  });

  it('starts no process in a window that has none', async () => {
    const editor = await start();
    await editor.open();
    await editor.untilRestored(1);
    assert.deepEqual(JSON.parse(await editor.cli('status', '--json')), { host: null, keepers: [] });
  });
});
