import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { codeServerCommand } from '../../scripts/tools.mjs';
import { buildRelease } from '../support/builds';
import { useEditor } from '../support/editor/editor';
import { writeFile } from '../support/editor/server';
import { eventually } from '../support/eventually';
import { ROOT } from '../support/sandbox';

const VERSION = '99.0.0';

/** The packaged extension as a later release. */
async function packageNextRelease(folder) {
  const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  for (const name of ['dist', 'media', 'LICENSE'])
    cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  writeFile(
    join(folder, 'package.json'),
    JSON.stringify({ ...manifest, version: VERSION, files: ['dist', 'media', 'LICENSE'] }),
  );
  await buildRelease(join(folder, 'dist/runtime'), { version: VERSION });
  const packagePath = join(folder, 'next.vsix');
  await createVSIX({ cwd: folder, packagePath, dependencies: false, allowMissingRepository: true });
  return packagePath;
}

describe('An update', function () {
  const start = useEditor(this);

  it("of the extension and of the editor's runtime keeps every pid, screen and tab", async () => {
    const editor = await start();
    const { server } = editor;
    const window = await editor.open();
    for (const word of ['first', 'second']) {
      await window.newTerminal();
      await window.enter(`echo ${word}; sleep 999`);
      await window.untilText(new RegExp(`^${word}$`, 'm'));
    }
    const pids = async () => (await editor.terminals()).map(({ pid }) => pid);
    const before = await pids();
    const screens = ['first', 'second'].map((word) => new RegExp(`^\\$ echo ${word}; sleep 999\n${word}$`));
    const host = async () => JSON.parse(await editor.cli('status', '--json')).host;
    await editor.untilRestored(1);

    const extensions = join(server.scratch, 'extensions');
    const [old] = readdirSync(extensions).filter((name) => name.startsWith('holdfast.holdfast'));
    const [node, entry] = codeServerCommand();
    const vsix = await packageNextRelease(join(server.scratch, 'next'));
    execFileSync(node, [entry, '--extensions-dir', extensions, '--install-extension', vsix], {
      env: server.environment,
    });
    rmSync(join(extensions, old), { recursive: true });
    await window.reload();
    await eventually(async () => assert.equal((await host())?.version, VERSION));
    await editor.untilRestored(2);
    await window.untilTabs(...screens);
    assert.deepEqual(await pids(), before);

    // The editor comes back on a runtime at another path.
    server.runtime = join(server.scratch, 'moved/bin/node');
    cpSync(node, server.runtime);
    symlinkSync(join(node, '../../lib'), join(server.scratch, 'moved/lib'));
    await editor.quitAndRevive();
    await editor.untilRestored(3);
    await editor.cli('handoff');
    await window.untilTabs(...screens);
    assert.deepEqual(await pids(), before);
  });
});
