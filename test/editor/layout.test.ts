import assert from 'node:assert/strict';
import { dragSash, readDesk, untilDesk, untilStored } from '../support/editor/desk';
import { useEditor } from '../support/editor/editor';
import { runSequence, useAsDefault } from '../support/editor/sequence';
import { eventually } from '../support/eventually';

const focusedPart = (window) =>
  window.page.evaluate(() => document.activeElement.closest('.monaco-editor, .xterm, .part, body').className);

describe('The layout', function () {
  const start = useEditor(this);

  for (const seed of [1, 2]) {
    it(`comes back after random sequence ${seed}`, async () => {
      const editor = await start();
      const window = await editor.open();
      await useAsDefault(window);
      await runSequence(editor, window, seed);
    });
  }

  it('leaves no stray when the terminal that VS Code starts after a crash opens late', async () => {
    const editor = await start();
    const window = await editor.open();
    await useAsDefault(window);
    await window.opening(() => window.command('workbench.action.terminal.new'));
    await window.opening(() => window.command('workbench.action.terminal.new'));
    await untilStored(editor, window);
    const desk = await readDesk(editor, window);

    await window.page.addInitScript(`
      let service;
      Object.defineProperty(globalThis, 'terminalService', {
        get: () => service,
        set(value) {
          service = value;
          const create = service.createTerminal.bind(service);
          const rebuilding = new Promise((resolve) => service.onDidCreateInstance(resolve));
          service.createTerminal = (options) =>
            options.config ? create(options) : (globalThis.late = rebuilding.then(() => create(options)));
        },
      });
    `);
    await editor.crash();
    await editor.untilRestored(2);
    assert.ok(await window.page.evaluate(() => globalThis.late.then(Boolean)));
    await untilDesk(editor, window, desk);
    assert.equal((await editor.terminals()).length, 2);
  });

  it('L8: comes back from a reboot with shells and looks, and from a save; a deleted terminal leaves nothing', async () => {
    const editor = await start();
    const folder = editor.folder('project', {
      'notes.txt': 'notes',
      'both.code-workspace': JSON.stringify({ folders: [{ path: '.' }, { path: editor.folder('other') }] }),
    });
    const window = await editor.open(`${folder}/both.code-workspace`);
    const open = (command) => window.opening(() => window.command(`holdfast.${command}`));
    await open('newTerminalInEditor');
    await window.run(
      async ({ vscode }, path) => void (await vscode.window.showTextDocument(vscode.Uri.file(path))),
      `${folder}/notes.txt`,
    );
    await open('newTerminal');
    await open('splitTerminal');
    await window.enter('echo old-$((1+1))');
    await window.untilText(/^old-2$/m);
    await dragSash(window, 0, -200);
    await window.focus(0);
    await untilStored(editor, window);
    const desk = await readDesk(editor, window);
    const [, left, right] = await editor.terminals();
    await editor.cli('set', left.id, '--icon', 'rocket', '--color', 'red');
    await editor.cli('save', 'desk');

    await editor.cli('send', right.id, '--enter', 'exit');
    await eventually(async () => assert.equal((await window.tabs()).length, 2));
    await editor.reboot();
    await untilDesk(editor, window, desk);
    // A shell that is resized as it starts may draw its prompt twice.
    const woken = /Saved.*[\s$]+\$$/;
    const [, { text }] = await window.untilTabs(woken, woken, woken);
    assert.match(text, /^old-2$/m);
    await eventually(async () => assert.match(await focusedPart(window), /monaco-editor/));
    await window.page.locator('.tabs-list .codicon-rocket').waitFor();
    await eventually(async () =>
      assert.ok(
        await window.run(({ vscode }) => vscode.window.terminals.every((view) => view.shellIntegration)),
      ),
    );

    await window.command('workbench.action.terminal.unsplit');
    await editor.cli('restore', 'desk');
    await untilDesk(editor, window, desk);
    await window.command('workbench.action.terminal.unsplit');
    await untilStored(editor, window);
    await editor.crash(() => editor.cli('restore', 'desk'));
    await untilDesk(editor, window, desk);

    await editor.cli('delete', right.id, '--yes');
    await eventually(async () => assert.ok(!(await window.storage()).includes(right.id)));
  });
});
