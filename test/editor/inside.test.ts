import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { downloadAndUnzipVSCode, runTests } from '@vscode/test-electron';
import { buildSync } from 'esbuild';
import { projectRoot } from '../../scripts/run.mjs';
import { useEditor } from '../support/editor/editor';
import { scratchFolder } from '../support/editor/server';
import { eventually } from '../support/eventually';

const runner = join(projectRoot, '.vscode-test/runner.js');

/** Desktop VS Code's executable, or undefined where it is unwanted or cannot be had. */
async function findDesktop(): Promise<string | undefined> {
  const hasDisplay = process.platform === 'darwin' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
  if (process.env.HOLDFAST_TEST_EDITOR === 'code-server' || !hasDisplay) return undefined;
  return downloadAndUnzipVSCode().catch((error) => {
    console.log(`Using code-server, since desktop VS Code cannot be downloaded: ${error.message}`);
    return undefined;
  });
}

describe('The in-editor suite', function () {
  const start = useEditor(this);
  const scratch = scratchFolder();
  const TEST_RESULTS = join(scratch, 'results.json');
  const readResults = () => JSON.parse(readFileSync(TEST_RESULTS, 'utf8'));
  after(() => rmSync(scratch, { recursive: true }));

  async function runInDesktop(vscodeExecutablePath: string) {
    await runTests({
      vscodeExecutablePath,
      extensionDevelopmentPath: projectRoot,
      extensionTestsPath: runner,
      extensionTestsEnv: { TEST_RESULTS, HOME: scratch, HOLDFAST_HOME: join(scratch, 'state') },
      launchArgs: ['--disable-extensions', '--use-inmemory-secretstorage', `--user-data-dir=${scratch}/data`],
    });
  }

  async function runInCodeServer() {
    const editor = await start({ environment: { TEST_RESULTS } });
    const remote = (path) => `vscode-remote://127.0.0.1:${editor.server.port}${path}`;
    const payload = [
      ['extensionDevelopmentPath', remote(projectRoot.replace(/\/$/, ''))],
      ['extensionTestsPath', remote(runner)],
    ];
    const page = await (await editor.newBrowserProfile()).newPage();
    const query = new URLSearchParams({ folder: editor.folder(), payload: JSON.stringify(payload) });
    await page.goto(`http://127.0.0.1:${editor.server.port}/?${query}`);
    await eventually(readResults, 180_000);
  }

  it('passes', async () => {
    const entryPoints = [join(__dirname, 'inside/runner.ts')];
    buildSync({ entryPoints, outfile: runner, bundle: true, platform: 'node', packages: 'external' });
    const desktop = await findDesktop();
    await (desktop ? runInDesktop(desktop) : runInCodeServer());
    const results = readResults();
    for (const { title, error } of results) console.log(`      ${error ? '✗' : '✔'} ${title}`);
    assert.ok(results.length > 0);
    assert.deepEqual(
      results.filter(({ error }) => error),
      [],
    );
  });
});
