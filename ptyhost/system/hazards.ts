// What, on this machine, would end terminals or let others at them.
import { existsSync, lstatSync } from 'node:fs';
import { readIfPresent } from './files';
import type { StateFolder } from './paths';
import { ask } from './programs';
import { isLingering } from './service';

export interface Finding {
  check: string;
  result: 'ok' | 'warning' | 'failure';
  detail: string;
  remedy?: string;
}

export const passed = (check: string, detail: string): Finding => ({ check, result: 'ok', detail });
export const warning = (check: string, detail: string, remedy: string): Finding => ({
  check,
  result: 'warning',
  detail,
  remedy,
});
export const failure = (check: string, detail: string, remedy: string): Finding => ({
  check,
  result: 'failure',
  detail,
  remedy,
});

export function checkPermissions(folder: StateFolder): Finding {
  const open = [folder.machine, folder.address, folder.terminals, folder.sockets].find(
    (path) => (lstatSync(path, { throwIfNoEntry: false })?.mode ?? 0) & 0o077,
  );
  return open
    ? failure('permissions', `Other users have access to ${open}.`, `Run: chmod -R go= ${folder.machine}`)
    : passed('permissions', `Only you can read ${folder.machine}.`);
}

export interface Login {
  /** The keeper's path in systemd's hierarchy. */
  cgroup: string;
  killsUserProcesses: boolean;
  lingering: boolean | null;
}

export async function loginOf(keeperPid: number): Promise<Login> {
  const logind = ['org.freedesktop.login1', '/org/freedesktop/login1', 'org.freedesktop.login1.Manager'];
  const { output } = await ask('busctl', 'get-property', ...logind, 'KillUserProcesses');
  const cgroup =
    /^(?:0:|\d+:name=systemd):(.*)$/m.exec(readIfPresent(`/proc/${keeperPid}/cgroup`) ?? '')?.[1] ?? '/';
  return { cgroup, killsUserProcesses: output === 'b true', lingering: await isLingering() };
}

/** As logind.conf(5) and systemd.kill(5) describe it. */
export function checkLogin({ cgroup, killsUserProcesses, lingering }: Login): Finding[] {
  const unit = cgroup.split('/').findLast((name) => /\.(service|scope)$/.test(name));
  const inSession = unit?.startsWith('session-');
  const hasOwnScope = unit?.startsWith('run-');
  const linger = 'Run: loginctl enable-linger. Then log in again, and start new terminals.';
  const endsAtLogout = inSession ? killsUserProcesses : cgroup.includes('/user@') && lingering !== true;
  return [
    !unit || inSession || hasOwnScope || unit === 'init.scope'
      ? passed('cgroup', 'Stopping the editor does not reach the terminals.')
      : warning(
          'cgroup',
          `Terminals run in ${unit}, and end when that is stopped.`,
          `${linger} Or set KillMode=process on that unit.`,
        ),
    endsAtLogout
      ? warning('logout', 'Logging out ends the terminals.', linger)
      : passed('logout', 'No logout setting ends the terminals.'),
  ];
}

export function checkMacLogin(): Finding {
  return warning(
    'logout',
    'Logging out of the desktop ends the terminals started from it.',
    'Lock the screen instead. holdfast service install restores them at login.',
  );
}

export function checkSandbox(environment = process.env): Finding {
  const outside = "Use the editor's own package, or start terminals with holdfast new outside it.";
  if (environment.FLATPAK_ID || existsSync('/.flatpak-info')) {
    return warning('sandbox', 'This is a Flatpak sandbox, whose processes can end with the editor.', outside);
  }
  if (existsSync('/.dockerenv') || existsSync('/run/.containerenv')) {
    return warning(
      'sandbox',
      'This is a container, and terminals end when it stops.',
      'In devcontainer.json, set "shutdownAction": "none".',
    );
  }
  if (environment.WSL_DISTRO_NAME) {
    return warning(
      'sandbox',
      'WSL stops a distribution soon after its last window closes.',
      'In .wslconfig, set instanceIdleTimeout=-1 under [general].',
    );
  }
  if (/^NoNewPrivs:\s+1/m.test(readIfPresent('/proc/self/status') ?? '')) {
    return warning(
      'sandbox',
      'This process may not gain privileges, so sudo fails in terminals that it starts.',
      'Quit the editor, and start it anew.',
    );
  }
  return passed('sandbox', 'No sandbox or container was found.');
}
