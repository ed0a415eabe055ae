import assert from 'node:assert/strict';
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { projectRoot } from '../../../scripts/run.mjs';
import { codeServerCommand } from '../../../scripts/tools.mjs';
import { eventually } from '../eventually';
import { signal, whenDead } from '../processes';
import { treeOf } from './process-tree';

const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'remote.autoForwardPorts': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'terminal.integrated.gpuAcceleration': 'off',
  'terminal.integrated.initialHint': false,
  'terminal.integrated.localEchoEnabled': 'off',
};

export interface ServerOptions {
  settings?: Record<string, unknown>;
  environment?: Record<string, string>;
  /** Turns workspace trust on, so that folders open untrusted. */
  untrusted?: boolean;
}

export const scratchFolder = () => realpathSync(mkdtempSync(join(tmpdir(), 'holdfast-editor-')));

export function writeFile(path: string, content: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

let installed: string | undefined;

/** An extensions folder with the packaged VSIX and the driver, made once for the whole run. */
function installedExtensions(): string {
  if (installed) return installed;
  const scratch = scratchFolder();
  process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
  const folder = join(scratch, 'extensions');
  cpSync(join(__dirname, 'driver'), join(folder, 'holdfast-tests.driver-1.0.0'), { recursive: true });
  const [node, entry] = codeServerCommand();
  const args = [entry, '--extensions-dir', folder, '--install-extension', join(projectRoot, 'holdfast.vsix')];
  execFileSync(node, args, { env: { HOME: scratch, PATH: process.env.PATH, EXTENSIONS_GALLERY: '{}' } });
  // Without its index, the editor makes a new one from the folders that it finds.
  rmSync(join(folder, 'extensions.json'));
  installed = folder;
  return folder;
}

/** code-server on loopback, with everything that it and Holdfast write under one scratch folder. */
export class Server {
  readonly scratch = scratchFolder();
  readonly home = join(this.scratch, 'home');
  readonly environment: Record<string, string>;
  /** Kept across restarts, since the browser stores a window's state by origin. */
  port = 0;
  log = '';
  /** Another Node to start it with. */
  runtime: string | undefined;
  private child: ChildProcess | undefined;
  private readonly settingsFile = join(this.scratch, 'data/User/settings.json');

  constructor(private readonly options: ServerOptions) {
    this.environment = {
      PATH: process.env.PATH,
      LANG: 'C.UTF-8',
      SHELL: '/bin/bash',
      HOME: this.home,
      TMPDIR: this.scratch,
      HOLDFAST_HOME: join(this.scratch, 'state of holdfast'),
      DRIVER_SOCKET: join(this.scratch, 'driver.sock'),
      EXTENSIONS_GALLERY: '{}',
      ...options.environment,
    };
    writeFile(join(this.home, '.bashrc'), "PS1='$ '\n");
    writeFile(join(this.home, '.zshrc'), "PS1='$ '\n");
    writeFile(
      join(this.home, '.config/fish/config.fish'),
      "set fish_greeting\nfunction fish_prompt; echo '$ '; end\n",
    );
    // Without this folder, fish starts a long search of the manual pages.
    mkdirSync(join(this.home, '.local/share/fish/generated_completions'), { recursive: true });
    // VS Code gives the first zsh no shell integration unless this folder exists.
    mkdirSync(join(this.scratch, `${userInfo().username}-code-server-zsh`));
    writeFile(this.settingsFile, JSON.stringify({ ...QUIET_SETTINGS, ...options.settings }));
    cpSync(installedExtensions(), join(this.scratch, 'extensions'), { recursive: true });
  }

  get userSettings() {
    return JSON.parse(readFileSync(this.settingsFile, 'utf8'));
  }

  async start(): Promise<void> {
    const [node, entry] = codeServerCommand();
    const args = [
      ...['--auth', 'none', '--bind-addr', `127.0.0.1:${this.port}`],
      ...[
        '--user-data-dir',
        join(this.scratch, 'data'),
        '--extensions-dir',
        join(this.scratch, 'extensions'),
      ],
      ...['--disable-telemetry', '--disable-update-check', '--disable-proxy', '--ignore-last-opened'],
      ...(this.options.untrusted ? [] : ['--disable-workspace-trust']),
    ];
    const from = this.log.length;
    this.child = spawn(this.runtime ?? node, [entry, ...args], { env: this.environment, cwd: this.home });
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream.on('data', (data) => {
        this.log += data;
      });
    }
    this.port = await eventually(() => {
      const match = /listening on http:\/\/127\.0\.0\.1:(\d+)/.exec(this.log.slice(from));
      assert.ok(match, `code-server did not start:\n${this.log}`);
      return Number(match[1]);
    });
  }

  /** `kill -9` of the server's whole process tree. */
  async kill(): Promise<void> {
    if (!this.child) return;
    const tree = treeOf(this.child.pid);
    this.child = undefined;
    for (const pid of tree) signal(pid, 'SIGKILL');
    await Promise.all(tree.map(whenDead));
  }
}
