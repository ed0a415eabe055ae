// These scripts run before `npm ci` has, so they use nothing but Node.
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const projectRoot = fileURLToPath(new URL('..', import.meta.url));

/** Runs a program in the project's folder, showing its output, and throws if it fails. */
export function run(file, args, options = {}) {
  const { status, signal, error } = spawnSync(file, args, { cwd: projectRoot, stdio: 'inherit', ...options });
  if (status !== 0) {
    throw new Error(
      `${[file, ...args].join(' ')} failed: ${error?.message ?? signal ?? `exit code ${status}`}`,
    );
  }
}

/** The path of the first of these programs that is on PATH. */
export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export function installDependencies() {
  const changedAt = (path) => statSync(join(projectRoot, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) run('npm', ['ci']);
}
