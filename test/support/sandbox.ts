import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createTerminal } from '../../ptyhost/client/create';
import { Link } from '../../ptyhost/client/link';
import { install } from '../../ptyhost/client/stage';
import { hostStatus } from '../../ptyhost/client/status';
import { stateFolder } from '../../ptyhost/system/paths';
import { commandOf, processesWith, signal, whenDead } from './processes';
import { Tty } from './tty';
import { until } from './until';

export const ROOT = join(__dirname, '..', '..');
export const RUNTIME = join(ROOT, 'dist', 'runtime');

/** A user with a scratch home, who drives the built CLI. */
export class Sandbox {
  home = realpathSync(mkdtempSync(join(tmpdir(), 'holdfast-')));
  env = {
    HOME: this.home,
    HOLDFAST_HOME: join(this.home, 'state'),
    PATH: process.env.PATH,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    TERM: 'xterm-256color',
  };
  folder = stateFolder(this.env);
  ttys = [];
  links = [];

  constructor() {
    this.write('.bashrc', "PS1='$ '\n");
  }

  path(name) {
    return join(this.home, name);
  }

  write(name, content) {
    writeFileSync(this.path(name), content);
    return this.path(name);
  }

  /** Puts a script on PATH in place of a program of the system. */
  mock(name, script) {
    mkdirSync(this.path('bin'), { recursive: true });
    writeFileSync(this.path(`bin/${name}`), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    this.env.PATH = `${this.path('bin')}:${process.env.PATH}`;
  }

  command(args, { runtime = RUNTIME, through = [] } = {}) {
    return [...through, process.execPath, join(runtime, 'cli.js'), ...args];
  }

  /** Never rejects: resolves with the exit code and both outputs. */
  run(args, options = {}) {
    const [file, ...rest] = this.command(args, options);
    const settings = { env: { ...this.env, ...options.env }, cwd: this.home, maxBuffer: Infinity };
    return new Promise((resolve) => {
      const child = execFile(file, rest, settings, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      );
      child.stdin.end(options.input);
    });
  }

  /** The output of a command that must succeed. */
  async cli(args, options = {}) {
    const { code, stdout, stderr } = await this.run(args, options);
    assert.equal(code, 0, `holdfast ${args.join(' ')}: ${stderr}`);
    return stdout.trimEnd();
  }

  async json([verb, ...args], options = {}) {
    return JSON.parse(await this.cli([verb, '--json', ...args], options));
  }

  /** Starts a terminal that runs a script, and returns its id. */
  start(script, options = {}) {
    return this.cli(['new', ...(options.flags ?? []), '--', 'bash', '-c', script], options);
  }

  async info(id) {
    return (await this.json(['ls', '--all'])).find((terminal) => terminal.id === id);
  }

  async waitFor(id, pattern) {
    const { code, stderr } = await this.run(['wait', id, '--text', pattern, '--timeout', '40']);
    if (code !== 0) assert.fail(`${stderr}No ${pattern} in:\n${await this.cli(['read', id])}`);
  }

  status() {
    return hostStatus(this.folder);
  }

  tty(command, options = {}) {
    const tty = new Tty(command, { cwd: this.home, ...options, env: { ...this.env, ...options.env } });
    this.ttys.push(tty);
    return tty;
  }

  attach(id, options = {}) {
    return this.tty(this.command(['attach', id, ...(options.flags ?? [])], options), options);
  }

  /** A client inside the test's own process, for work in bulk. */
  async link() {
    await install(this.folder, RUNTIME);
    const link = new Link(this.folder);
    this.links.push(link);
    return link;
  }

  create(link, script, more = {}) {
    const program = { kind: 'command', file: 'sh', args: ['-c', script] };
    const size = { columns: 120, rows: 30 };
    return createTerminal(link, { cwd: this.home, environment: this.env, program, size, ...more });
  }

  /** Kills the host, and waits until another serves. */
  async killHost() {
    const { host } = await this.status();
    signal(host.pid, 'SIGKILL');
    await whenDead(host.pid);
    return until('another host serves', async () => (await this.status()).host);
  }

  get processes() {
    return processesWith(`HOLDFAST_HOME=${this.env.HOLDFAST_HOME}`);
  }

  /** Ends every process at once, as a power cut does. */
  async reboot() {
    await until('every process is gone', () => {
      const { processes } = this;
      for (const name of ['SIGSTOP', 'SIGKILL']) for (const pid of processes) signal(pid, name);
      return processes.length === 0;
    });
  }

  /** Fails if `holdfast stop` leaves a process behind. */
  async dispose() {
    for (const link of this.links) link.close();
    for (const tty of this.ttys) {
      if (!tty.silent) tty.pty.kill('SIGKILL');
      tty.silence();
    }
    try {
      await this.run(['stop']);
      await until('no process is left', () => this.processes.length === 0, 8000).catch(() =>
        assert.deepEqual(this.processes.map(commandOf), []),
      );
    } finally {
      await this.reboot();
      rmSync(this.home, { recursive: true, force: true });
    }
  }
}

/** Wraps a test so that it has a sandbox of its own. */
export function inSandbox(test) {
  return async function () {
    const sandbox = new Sandbox();
    try {
      await test.call(this, sandbox);
    } catch (error) {
      await sandbox.reboot();
      throw error;
    } finally {
      await sandbox.dispose();
    }
  };
}
