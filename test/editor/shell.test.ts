import assert from 'node:assert/strict';
import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { useEditor } from '../support/editor/editor';

function stagedFile(editor, name: string) {
  return editor.cli('status', '--json').then((status) => {
    const current = join(dirname(JSON.parse(status).host.addressFile), 'current');
    return join(readFileSync(current, 'utf8').split('\n')[1], name);
  });
}

describe('The shell of a new terminal', function () {
  const start = useEditor(this);

  it('has the arguments, folder and environment of an ordinary terminal', async () => {
    const settings = {
      'terminal.integrated.profiles.linux': {
        mine: { path: 'bash', args: ['-o', 'noclobber'], env: { OF_PROFILE: 'a b' } },
      },
      'terminal.integrated.defaultProfile.linux': 'mine',
      'terminal.integrated.env.linux': { OF_SETTING: '$1', NODE_OPTIONS: '--require /no/such/file' },
      'terminal.integrated.cwd': 'sub folder',
    };
    const editor = await start({ settings });
    const folder = editor.folder('project/sub folder');
    const window = await editor.open();
    await editor.untilRestored(1);
    await window.run(({ context }) => context.environmentVariableCollection.replace('OF_EXTENSION', '1'));
    const describeShell = async (name) => {
      await window.enter(`{ echo "flags=$-"; env; } > ${name}; echo written`);
      await window.untilText(/^written$/m);
      return readFileSync(join(folder, name), 'utf8').split('\n');
    };
    await window.opening(() => window.command('workbench.action.terminal.new'));
    const ordinary = await describeShell('ordinary');
    await window.newTerminal();
    const ours = await describeShell('ours');

    for (const line of ['OF_PROFILE=a b', 'OF_SETTING=$1', 'OF_EXTENSION=1'])
      assert.ok(ours.includes(line), line);
    // These differ from tab to tab, or lead through Holdfast's links to whichever window shows the terminal.
    const expected =
      /^(HOLDFAST_TERMINAL|PATH|BROWSER|GIT_ASKPASS|SSH_AUTH_SOCK|VSCODE_(NONCE|IPC_HOOK_CLI|GIT_\w+))=/;
    const forAgents = /^(HOLDFAST_HOOK|CLAUDE_CODE_PLUGIN_DIRS|OPENCODE_CONFIG_CONTENT)=/;
    const comparable = (lines) =>
      lines.filter((line) => !expected.test(line) && !forAgents.test(line)).sort();
    assert.deepEqual(comparable(ours), comparable(ordinary));
  });

  it('is not chosen by an untrusted workspace', async () => {
    const editor = await start({
      untrusted: true,
      settings: { 'security.workspace.trust.startupPrompt': 'never' },
    });
    const settings = {
      'terminal.integrated.profiles.linux': { bash: { path: '/bin/cat', args: ['-n'] } },
      'terminal.integrated.defaultProfile.linux': 'bash',
    };
    const window = await editor.open(
      editor.folder('project', { '.vscode/settings.json': JSON.stringify(settings) }),
    );
    assert.equal(await window.run(({ vscode }) => vscode.workspace.isTrusted), false);
    await window.palette('Holdfast: New Terminal');
    // VS Code itself stops any terminal from starting here. Were it trusted now, the shell is already chosen.
    await window.page.locator('.monaco-dialog-box', { hasText: /trust/i }).waitFor();
    const options = await window.run(({ vscode }) => vscode.window.terminals[0].creationOptions);
    assert.match(options.shellPath, /bin\/bash$/);
    assert.deepEqual(options.shellArgs ?? [], []);
    assert.deepEqual(await editor.terminals(), []);
  });

  it('is a plain one, which says why, when the host cannot start or the viewer is gone', async () => {
    const editor = await start();
    const window = await editor.open();
    await window.newTerminal();
    const hostScript = await stagedFile(editor, 'host.js');
    await editor.cli('stop');
    await window.untilTabs();

    writeFileSync(hostScript, 'throw new Error("damaged on disk");');
    await window.newTerminal();
    await window.enter('echo "[$HOLDFAST_TERMINAL$ELECTRON_RUN_AS_NODE]"');
    await window.untilText(/^Holdfast: .*host.*ordinary terminal.*^\[\]$/ms);

    rmSync(join(dirname(hostScript), 'tab.js'));
    assert.match((await window.newTerminal()).text, /cannot run .*tab\.js.*ordinary terminal/s);
  });

  it('is a plain one, which says why, when the state folder is not private', async () => {
    const editor = await start();
    mkdirSync(editor.server.environment.HOLDFAST_HOME);
    chmodSync(editor.server.environment.HOLDFAST_HOME, 0o777);
    const window = await editor.open();
    assert.match((await window.newTerminal()).text, /Others can write.*ordinary terminal/s);
  });
});
