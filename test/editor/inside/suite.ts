// Runs inside the extension host, of desktop VS Code or of code-server, so it uses only the public API.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as vscode from 'vscode';
import { eventually } from '../../support/eventually';

export function defineSuite(): void {
  const extension = vscode.extensions.getExtension('holdfast.holdfast');
  const cli = (...args: string[]) =>
    execFileSync(process.execPath, [`${extension.extensionPath}/dist/runtime/cli.js`, ...args], {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      encoding: 'utf8',
    });
  const running = () => JSON.parse(cli('ls', '--json')).filter(({ state }) => state === 'running');

  async function open(command: string) {
    await vscode.commands.executeCommand(command);
    return eventually(async () => {
      const view = vscode.window.activeTerminal;
      const [terminal] = running();
      assert.equal(terminal.tabs[0].pid, await view.processId);
      return { view, terminal };
    });
  }

  describe('Inside the editor', () => {
    before(() => extension.activate());
    afterEach(async () => {
      cli('stop');
      await eventually(() => assert.equal(vscode.window.terminals.length, 0));
    });

    it('registers every command of the manifest', async () => {
      const registered = await vscode.commands.getCommands();
      const declared = extension.packageJSON.contributes.commands.map(({ command }) => command);
      assert.deepEqual(
        declared.filter((command) => !registered.includes(command)),
        [],
      );
    });

    it('runs what is sent to a tab, and reports its exit code', async () => {
      const { view, terminal } = await open('holdfast.newTerminal');
      view.sendText('echo "in $HOLDFAST_TERMINAL"');
      await eventually(() => assert.match(cli('read', terminal.id), new RegExp(`in ${terminal.id}`)));
      view.sendText('exit 7');
      await eventually(() => assert.equal(view.exitStatus?.code, 7));
    });

    it('only detaches when an extension disposes of a tab', async () => {
      const { view, terminal } = await open('holdfast.newTerminalInEditor');
      assert.ok(vscode.window.tabGroups.activeTabGroup.activeTab.input instanceof vscode.TabInputTerminal);
      view.dispose();
      await eventually(() =>
        assert.deepEqual(
          running().map(({ pid, viewers }) => [pid, viewers]),
          [[terminal.pid, 0]],
        ),
      );
    });
  });
}
