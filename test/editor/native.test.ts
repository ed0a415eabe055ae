import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useEditor } from '../support/editor/editor';
import { eventually } from '../support/eventually';

/** Runs a command through the `shellIntegration` API. Confidence 2 means that the nonce was right. */
function execute(window, commandLine: string) {
  return window.run(({ vscode }, commandLine) => {
    const terminal = vscode.window.terminals[0];
    return new Promise((resolve) => {
      vscode.window.onDidEndTerminalShellExecution(({ execution, exitCode }) => {
        if (execution.commandLine.value !== commandLine) return;
        resolve({
          exitCode,
          confidence: execution.commandLine.confidence,
          trusted: execution.commandLine.isTrusted,
        });
      });
      terminal.shellIntegration.executeCommand(commandLine);
    });
  }, commandLine);
}

const untilIntegrated = (window, cwd: string) =>
  eventually(async () => {
    assert.equal(
      await window.run(({ vscode }) => vscode.window.terminals[0]?.shellIntegration?.cwd?.path),
      cwd,
    );
  });

/** The commands that have a mark in the gutter. */
const marks = (window) =>
  window.page.evaluate(() =>
    globalThis.terminalService.instances[0].capabilities
      .get(2)
      .commands.map((it) => [it.command, it.exitCode, it.isTrusted]),
  );

const untilTitle = (window, title: string) =>
  eventually(async () =>
    assert.deepEqual(
      (await window.tabs()).map((tab) => tab.title),
      [title],
    ),
  );

describe('A Holdfast tab', function () {
  const start = useEditor(this);

  for (const shell of ['bash', 'zsh', 'fish']) {
    it(`has ${shell}'s shell integration, also after a crash and for commands that ran meanwhile`, async () => {
      const editor = await start({ settings: { 'terminal.integrated.defaultProfile.linux': shell } });
      const inner = editor.folder('project/inner');
      const window = await editor.open();
      await editor.untilRestored(1);
      await window.newTerminal();
      await untilTitle(window, shell);
      await untilIntegrated(window, editor.folder());
      assert.deepEqual(await execute(window, "sh -c 'exit 3'"), {
        exitCode: 3,
        confidence: 2,
        trusted: true,
      });

      const [{ id }] = await editor.terminals();
      await editor.crash(async () => {
        await editor.cli('send', id, '--enter', 'cd inner');
        await eventually(async () => assert.equal((await editor.terminals())[0].cwd, inner));
      });
      await editor.untilRestored(2);
      await window.untilTabs(/cd inner/);
      await untilIntegrated(window, inner);
      await eventually(async () =>
        assert.deepEqual(await marks(window), [
          ["sh -c 'exit 3'", 3, true],
          ['cd inner', 0, true],
        ]),
      );
      assert.deepEqual(await execute(window, "sh -c 'exit 4'"), {
        exitCode: 4,
        confidence: 2,
        trusted: true,
      });
    });
  }

  it('follows the foreground program with its title until it is renamed, and keeps that name', async () => {
    const editor = await start();
    const window = await editor.open();
    await window.newTerminal();
    await window.enter('sleep 999');
    await untilTitle(window, 'sleep');
    await window.page.keyboard.press('Control+c');
    await untilTitle(window, 'bash');
    assert.equal((await editor.terminals())[0].named, false);

    await window.command('workbench.action.terminal.renameWithArg', { name: 'dev server 🚀' });
    await eventually(async () => assert.equal((await editor.terminals())[0].name, 'dev server 🚀'));
    await editor.untilRestored(1);
    await editor.crash();
    await untilTitle(window, 'dev server 🚀');
  });

  it('stays cleared, and offers to show all the scrollback that Holdfast keeps', async () => {
    const editor = await start();
    const window = await editor.open();
    await window.newTerminal();
    await window.enter('seq 200');
    await window.untilText(/^200\n\$$/m);
    await window.page.keyboard.press('Control+Shift+k');
    await window.untilTabs(/^\$$/);
    await window.enter('echo after');
    await window.untilText(/^after\n\$$/m);
    await editor.untilRestored(1);
    await editor.crash();
    await window.untilTabs(/^\$ echo after\nafter\n\$$/);

    await window
      .notification('keeps 10,000 lines')
      .getByRole('button', { name: 'Show 10,000 Lines' })
      .click();
    await eventually(() =>
      assert.equal(editor.server.userSettings['terminal.integrated.scrollback'], 10_000),
    );
    await window.enter('seq 5000');
    await window.untilText(/^5000\n\$$/m);
    await editor.untilRestored(2);
    await window.reload();
    await window.untilTabs(/^\$ echo after\nafter\n\$ seq 5000\n1\n2\n.*\n5000\n\$$/s);
  });

  it('opens a file link relative to the folder that the shell is in', async () => {
    const editor = await start();
    editor.folder('project', { 'one/notes.txt': 'wrong', 'two/notes.txt': 'a\nb\n' });
    const window = await editor.open();
    await window.newTerminal();
    await window.enter('cd two');
    await window.untilText(/cd two\n\$$/);
    await window.enter('printf "%s.txt:2\\n" notes');
    await window.untilText(/^notes\.txt:2\n\$$/m);
    await editor.untilRestored(1);
    await editor.crash();
    await editor.untilRestored(2);
    await window.untilTabs(/^notes\.txt:2$/m);
    await window.focus();
    await window.command('workbench.action.terminal.openFileLink');
    await eventually(async () => {
      const opened = await window.run(({ vscode }) => {
        const { document, selection } = vscode.window.activeTextEditor;
        return [document.fileName, selection.active.line];
      });
      assert.deepEqual(opened, [join(editor.folder(), 'two/notes.txt'), 1]);
    });
  });

  it('encodes keys as before after a reload and a crash, with the whole kitty stack', async () => {
    const editor = await start({ settings: { 'terminal.integrated.enableKittyKeyboardProtocol': true } });
    const window = await editor.open();
    const keys = join(editor.folder('project', { keys: '' }), 'keys');
    await window.newTerminal();
    await window.enter(`stty raw -echo; seq 200; printf '\\e[>1u\\e[>3u\\e[<uready'; cat > keys`);
    const press = async () => {
      await window.untilTabs(/^\$ stty.*ready$/s);
      const before = readFileSync(keys, 'utf8').length;
      await window.focus();
      await window.page.keyboard.press('Shift+Enter');
      await window.page.keyboard.press('.');
      await eventually(() => assert.equal(readFileSync(keys, 'utf8').slice(before), '\x1b[13;2u.'));
    };
    await press();
    await editor.untilRestored(1);
    await window.reload();
    await editor.untilRestored(2);
    await press();
    await editor.crash();
    await editor.untilRestored(3);
    await press();
  });

  it('does not pass on the line that another extension types into a reopened tab', async () => {
    const editor = await start();
    const window = await editor.open();
    const typed = join(editor.folder(), 'typed');
    await window.newTerminal();
    await window.enter('cat > typed');
    await eventually(() => assert.ok(existsSync(typed)));
    await window.palette('Holdfast: Detach Terminal');
    await window.untilTabs();
    await window.run(({ vscode }) => {
      vscode.window.onDidOpenTerminal((terminal) => terminal.sendText('source .venv/bin/activate'));
    });
    await window.palette('Holdfast: Attach to Terminal…');
    await window.pick('cat');
    await window.untilTabs(/cat > typed/);
    // As a person does. A line that comes within milliseconds may be read in one piece, like the extension's.
    await window.focus();
    await window.page.keyboard.type('b');
    await window.untilText(/cat > typed\nb$/);
    await window.enter('y hand');
    await eventually(() => assert.equal(readFileSync(typed, 'utf8'), 'by hand\n'));
  });

  it('reaches the current window from a shell that has outlived its own', async () => {
    const editor = await start();
    const folder = editor.folder('project', { 'notes.txt': '' });
    writeFileSync(join(folder, 'credential'), 'protocol=https\nhost=example.invalid\nusername=me\n');
    const window = await editor.open();
    const contribute = (port) =>
      window.run(
        ({ context }, port) => context.environmentVariableCollection.replace('SOME_PORT', port),
        port,
      );
    await contribute('1111');
    await editor.untilRestored(1);
    await window.newTerminal();
    await editor.crash();
    await contribute('2222');
    await window.untilGitStarted();
    await editor.untilRestored(2);
    await window.untilTabs(/^\$$/);

    await window.enter('git credential fill < credential');
    await window.page.locator('.quick-input-widget', { hasText: 'example.invalid' }).waitFor();
    await window.page.keyboard.insertText('opensesame');
    await window.page.keyboard.press('Enter');
    await window.untilText(/^password=opensesame\n\$$/m);

    await window.enter('code-server notes.txt; echo port=$SOME_PORT');
    await window.page.locator('.tab', { hasText: 'notes.txt' }).waitFor();
    await window.untilText(/^port=1111$/m);
    await window.newTerminal();
    await window.enter('echo port=$SOME_PORT');
    await window.untilText(/^port=2222$/m);
  });
});
