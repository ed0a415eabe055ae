// Starts a host or a keeper outside the caller's process tree, process group and, where systemd allows, cgroup.
import { spawn } from 'node:child_process';
import { closeSync, existsSync, readdirSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { isatty } from 'node:tty';
import { HoldfastError, messageOf } from '../protocol/errors';
import { readCurrent, revertCurrent, runtimesFor } from './current';
import { unless } from './files';
import { type Log, traceOf } from './log';
import type { StateFolder } from './paths';

const READY = 'ready\n';
/** No terminal inherits from a daemon, and a daemon outlives its starter, so it gets only what it needs. */
const DAEMON_VARIABLES = [
  'HOME',
  'PATH',
  'LANG',
  'TMPDIR',
  'LD_LIBRARY_PATH',
  'XDG_RUNTIME_DIR',
  'DBUS_SESSION_BUS_ADDRESS',
];
/**
 * glibc would keep the memory of a past flood in its heaps for good. With one heap, and no spare room at its top,
 * each larger block is a mapping of its own, which goes back when it is freed.
 */
const FRUGAL_MALLOC = { MALLOC_MMAP_THRESHOLD_: '8192', MALLOC_TOP_PAD_: '0', MALLOC_ARENA_MAX: '1' };
/** Most of what a daemon allocates lies outside the heap, so a large young generation would only delay freeing it. */
const FRUGAL_HEAP = '--max-semi-space-size=1';
/** With its usual four, V8's compiler threads crowd out the one that echoes keys. */
const ONE_HELPER_THREAD = '--v8-pool-size=1';
/**
 * systemd stops a whole scope when the kernel kills one of its processes for lack of memory, unless the scope is
 * delegated. `OOMPolicy=continue` would say so too, but older versions refuse it for a scope.
 */
const OWN_SCOPE = [
  'systemd-run',
  '--user',
  '--scope',
  '--property=Delegate=yes',
  '--collect',
  '--quiet',
  '--',
];

/** Resolves once the daemon serves, or has found that another does. */
export async function startDaemon(
  folder: StateFolder,
  role: 'host' | 'keeper',
  args: string[] = [],
): Promise<void> {
  const failure = (cause: string) =>
    new HoldfastError('HostUnavailable', `Cannot start the ${role}: ${cause}`);
  const current = readCurrent(folder);
  if (!current) throw failure('no build is staged. Run any holdfast command, or reload the window.');
  const script = [
    FRUGAL_HEAP,
    ONE_HELPER_THREAD,
    join(current.directory, `${role}.js`),
    `--pty-${role}`,
    ...args,
  ];

  let firstReport: string | undefined;
  for (const runtime of runtimesFor(current)) {
    if (hasUserManager() && (await launch(folder, [...OWN_SCOPE, runtime, ...script])) === READY) return;
    const report = await launch(folder, [runtime, ...script]);
    if (report === READY) return;
    firstReport ??= report;
  }
  // A build whose host cannot start must not keep running terminals from having one.
  const reverted = role === 'host' && (await revertCurrent(folder, current));
  if (reverted && args.length === 0) return startDaemon(folder, role);
  throw failure(causeIn(firstReport ?? ''));
}

function hasUserManager(): boolean {
  const { XDG_RUNTIME_DIR } = process.env;
  return !!XDG_RUNTIME_DIR && existsSync(join(XDG_RUNTIME_DIR, 'systemd', 'private'));
}

/** Node's report of a crash puts source lines before the error. */
function causeIn(report: string): string {
  return /^\w*Error\b.*/m.exec(report)?.[0] ?? (report.trim().split('\n')[0] || 'it ended without a word.');
}

/** Resolves with `READY`, or with what the command printed as it failed. */
function launch(folder: StateFolder, command: string[]): Promise<string> {
  const inherited = Object.entries(process.env).filter(([name]) => DAEMON_VARIABLES.includes(name));
  // The shell leaves at once, so init adopts the daemon.
  const shell = spawn('/bin/sh', ['-c', '"$@" &', 'sh', ...command], {
    cwd: folder.machine,
    env: {
      ...Object.fromEntries(inherited),
      ...FRUGAL_MALLOC,
      HOLDFAST_HOME: folder.root,
      ELECTRON_RUN_AS_NODE: '1',
    },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });

  return new Promise((resolve) => {
    let errors = '';
    shell.stderr.on('data', (chunk) => {
      errors += chunk;
    });
    shell.stdout.once('data', () => {
      shell.stdout.destroy();
      shell.stderr.destroy();
      resolve(READY);
    });
    shell.on('error', (error) => resolve(error.message));
    shell.on('close', () => resolve(errors));
  });
}

/** The daemon's side: tells its starter how `start` went. */
export function runDaemon(log: Log, start: () => Promise<void>): void {
  // node-pty opens masters without close-on-exec, and a pty never hangs up while anyone holds its master.
  for (const descriptor of readdirSync('/dev/fd').map(Number)) {
    if (descriptor > 2 && isatty(descriptor)) closeSync(descriptor);
  }
  const tell = (descriptor: number, text: string) => unless(['EPIPE'], () => writeSync(descriptor, text));
  start().then(
    () => tell(1, READY),
    (error) => {
      log(`cannot start: ${traceOf(error)}`);
      tell(2, `${messageOf(error)}\n`);
      process.exit(1);
    },
  );
}
