import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type Browser, type BrowserContext, chromium } from 'playwright-core';
import { projectRoot } from '../../../scripts/run.mjs';
import { findBrowser } from '../../../scripts/tools.mjs';
import { eventually } from '../eventually';
import { commandOf, processesWith, signal, whenDead } from '../processes';
import { listenForDrivers } from './driver';
import { Server, type ServerOptions, writeFile } from './server';
import { EditorWindow } from './window';

const TEST_TIMEOUT_MS = 240_000;
/** The terminal service calls this method of its own once it has restored the panel. */
const SERVICE_METHOD = '_setConnected(){';

let workbench: string | undefined;

/** A real editor with the packaged Holdfast: one server and its windows. */
export class Editor {
  readonly windows: EditorWindow[] = [];
  private readonly profiles: BrowserContext[] = [];
  private readonly drivers;

  constructor(
    readonly server: Server,
    private readonly browser: Browser,
    /** A webview loads its files through a service worker. */
    private readonly options = { showsWebviews: false },
  ) {
    this.drivers = listenForDrivers(server.environment.DRIVER_SOCKET);
  }

  /** A browser profile holds its windows' storage. */
  async newBrowserProfile(): Promise<BrowserContext> {
    const profile = await this.browser.newContext({
      viewport: { width: 1280, height: 760 },
      serviceWorkers: this.options.showsWebviews ? 'allow' : 'block',
    });
    this.profiles.push(profile);
    profile.setDefaultTimeout(30_000);
    await profile.route('**/workbench/workbench.js', async (route) => {
      workbench ??= (await (await route.fetch()).text()).replace(
        SERVICE_METHOD,
        '$&globalThis.terminalService=this;',
      );
      await route.fulfill({ body: workbench, contentType: 'text/javascript' });
    });
    return profile;
  }

  /** A folder in the scratch home, with these files in it. */
  folder(name = 'project', files: Record<string, string> = {}): string {
    const path = join(this.server.home, name);
    mkdirSync(path, { recursive: true });
    for (const [file, content] of Object.entries(files)) writeFile(join(path, file), content);
    return path;
  }

  /** Opens a window on a folder or a workspace file, or an empty one for null. */
  async open(folder: string | null = this.folder(), profile = this.profiles[0]): Promise<EditorWindow> {
    const query = new URLSearchParams(
      folder ? { [folder.endsWith('.code-workspace') ? 'workspace' : 'folder']: folder } : { ew: 'true' },
    );
    const url = `http://127.0.0.1:${this.server.port}/?${query}`;
    const window = new EditorWindow(
      await (profile ?? (await this.newBrowserProfile())).newPage(),
      url,
      this.drivers.next,
    );
    this.windows.push(window);
    await window.load();
    await window.untilGitStarted();
    return window;
  }

  /** `kill -9` of the server's whole tree, then a new start with the same windows. */
  async crash(whileDown?: () => Promise<unknown>): Promise<void> {
    for (const window of this.windows) await window.flushStorage();
    await this.server.kill();
    for (const window of this.windows) await window.leave();
    await whileDown?.();
    await this.server.start();
    for (const window of this.windows) await window.load();
  }

  /** `kill -9` of the editor, of Holdfast and of every shell. */
  async reboot(whileDown?: () => Promise<unknown>): Promise<void> {
    await this.crash(async () => {
      // None may live to see another die.
      const pids = processesWith(`HOME=${this.server.home}`);
      for (const name of ['SIGSTOP', 'SIGKILL'] as const) for (const pid of pids) signal(pid, name);
      await Promise.all(pids.map(whenDead));
      await whileDown?.();
    });
  }

  async close(window: EditorWindow): Promise<void> {
    this.windows.splice(this.windows.indexOf(window), 1);
    await window.page.close();
  }

  /** Desktop VS Code's clean quit and next start, which revives each tab with a new process. */
  async quitAndRevive(whileDown?: () => Promise<unknown>): Promise<void> {
    for (const window of this.windows) await window.saveAsAtQuit();
    await this.crash(whileDown);
  }

  /** Runs the `holdfast` command beside the editor, and returns what it prints. */
  async cli(...args: string[]): Promise<string> {
    const cli = join(projectRoot, 'dist/runtime/cli.js');
    const options = { env: this.server.environment, cwd: this.server.home };
    return (await promisify(execFile)(process.execPath, [cli, ...args], options)).stdout.trim();
  }

  async terminals() {
    return JSON.parse(await this.cli('ls', '--json')).filter(({ state }) => state === 'running');
  }

  /** Waits until the extension has finished restoring for this many starts, after which no tab is on its way. */
  async untilRestored(starts: number): Promise<void> {
    await eventually(() => assert.equal(this.extensionLog().match(/Reopening \d+/g)?.length, starts));
  }

  extensionLog(): string {
    const logs = join(this.server.scratch, 'data/logs');
    const files = readdirSync(logs, { recursive: true, encoding: 'utf8' }).filter((file) =>
      file.endsWith('Holdfast.log'),
    );
    return files.map((file) => readFileSync(join(logs, file), 'utf8')).join('');
  }

  async saveEvidence(name: string): Promise<void> {
    const folder = join(projectRoot, 'test-results', name.replace(/\W+/g, '-').slice(0, 100));
    writeFile(join(folder, 'editor.log'), `${this.server.log}\n${this.extensionLog()}`);
    for (const [index, { page }] of this.windows.entries()) {
      if (!page.isClosed()) await page.screenshot({ path: join(folder, `window-${index}.png`) });
    }
    const state = this.server.environment.HOLDFAST_HOME;
    if (existsSync(state))
      cpSync(state, join(folder, 'state'), {
        recursive: true,
        filter: (path) => !/builds|sockets/.test(path),
      });
  }

  /** Fails if any process outlives both the editor and `holdfast stop`. */
  async dispose(): Promise<void> {
    const { server } = this;
    const home = `HOME=${server.home}`;
    try {
      for (const profile of this.profiles) await profile.close();
      await server.kill();
      // A test may have made the state folder unusable. The check for leaks still follows.
      await this.cli('stop').catch(() => undefined);
      await eventually(
        () => assert.deepEqual(processesWith(home).map(commandOf), [], 'Processes leaked.'),
        10_000,
      );
    } finally {
      this.drivers.close();
      for (const pid of processesWith(home)) signal(pid, 'SIGKILL');
      rmSync(server.scratch, { recursive: true, force: true, maxRetries: 3 });
    }
  }
}

export function launchBrowser(): Promise<Browser> {
  const executablePath = findBrowser();
  assert.ok(executablePath, 'The editor tests need Chromium on PATH, or its path in HOLDFAST_TEST_BROWSER.');
  const args = [
    '--disable-gpu',
    '--disable-quic',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ];
  return chromium.launch({ executablePath, args });
}

/** Call it in a `describe`. It returns a function that starts an editor, which is cleaned up after the test. */
export function useEditor(suite: Mocha.Suite): (options?: ServerOptions) => Promise<Editor> {
  let browser: Browser;
  let editor: Editor | undefined;
  suite.timeout(TEST_TIMEOUT_MS);
  before(async () => {
    browser = await launchBrowser();
  });
  afterEach(async function () {
    try {
      if (this.currentTest.state === 'failed') await editor?.saveEvidence(this.currentTest.fullTitle());
    } finally {
      await editor?.dispose();
      editor = undefined;
    }
  });
  after(() => browser?.close());
  return async (options = {}) => {
    editor = new Editor(new Server(options), browser);
    await editor.server.start();
    return editor;
  };
}
