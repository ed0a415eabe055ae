// Installs and removes the login service.
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { HoldfastError } from '../protocol/errors';
import { ensureContent } from './files';
import { ask } from './programs';
import { LAUNCHD_LABEL, launchdAgent, SYSTEMD_UNIT, systemdUnit } from './service-files';

/** launchd gives a job 20 seconds to end, unless the job asks for another time. */
const UNLOAD_MS = 25_000;
const POLL_MS = 200;

type Step = [file: string, ...args: string[]];

interface Manager {
  file: typeof systemdUnit;
  /** Never fails, since there may be nothing to undo. */
  stop(): Promise<unknown>;
  start(path: string): Step[];
  isRunning(): Promise<boolean>;
}

const systemctl = (...args: string[]): Step => ['systemctl', '--user', ...args];
const domain = () => `gui/${process.getuid?.()}`;
const launchctl = (verb: string) => ask('launchctl', verb, `${domain()}/${LAUNCHD_LABEL}`);

const systemd = (): Manager => ({
  file: systemdUnit,
  stop: () => ask(...systemctl('disable', '--now', SYSTEMD_UNIT)),
  start: () => [systemctl('daemon-reload'), systemctl('enable', '--now', SYSTEMD_UNIT)],
  isRunning: async () => (await ask(...systemctl('is-active', SYSTEMD_UNIT))).ok,
});

const launchd = (): Manager => ({
  file: launchdAgent,
  /** `bootout` returns before the job has gone, and until then `bootstrap` fails. */
  async stop() {
    await launchctl('bootout');
    const deadline = performance.now() + UNLOAD_MS;
    while ((await launchctl('print')).ok && performance.now() < deadline) await delay(POLL_MS);
  },
  start: (path) => [['launchctl', 'bootstrap', domain(), path]],
  isRunning: async () => /state = running/.test((await launchctl('print')).output),
});

const manager = () => (process.platform === 'darwin' ? launchd() : systemd());

export interface ServiceStatus {
  file: string;
  installed: boolean;
  running: boolean;
  /** Whether the user's services outlive their last login. Null where that cannot be told. */
  lingering: boolean | null;
}

export async function isLingering(): Promise<boolean | null> {
  const { ok, output } = await ask('loginctl', 'show-user', String(process.getuid?.()), '--property=Linger');
  return ok ? output === 'Linger=yes' : null;
}

export async function serviceStatus(): Promise<ServiceStatus> {
  const { path } = manager().file([]);
  return {
    file: path,
    installed: existsSync(path),
    running: await manager().isRunning(),
    lingering: await isLingering(),
  };
}

export async function installService(command: string[]): Promise<void> {
  const { file, stop, start } = manager();
  const { path, content } = file(command);
  await stop();
  mkdirSync(dirname(path), { recursive: true });
  await ensureContent(path, content, 0o644);
  for (const step of start(path)) {
    const { ok, output } = await ask(...step);
    if (ok) continue;
    throw new HoldfastError(
      'ServiceFailed',
      `${path} is written, but "${step.join(' ')}" failed: ${output}. Run this again in a login session.`,
    );
  }
}

export async function uninstallService(): Promise<void> {
  const { file, stop } = manager();
  await stop();
  rmSync(file([]).path, { force: true });
}
