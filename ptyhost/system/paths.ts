import { mkdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { HoldfastError, messageOf } from '../protocol/errors';
import { PRIVATE_FOLDER } from './files';
import { machineId } from './machine';

/**
 * Socket paths are limited to about 100 bytes. So the host and the keepers run in the machine's folder, and
 * name their sockets relative to it.
 */
export const SOCKETS = 'sockets';

export type StateFolder = ReturnType<typeof stateFolder>;

export function stateFolder(environment: NodeJS.ProcessEnv = process.env) {
  const stateHome = environment.XDG_STATE_HOME || join(homedir(), '.local', 'state');
  const root = resolve(environment.HOLDFAST_HOME || join(stateHome, 'holdfast'));
  const machine = join(root, machineId());
  const within = (name: string) => join(machine, name);
  return {
    root,
    machine,
    address: within('address.json'),
    /** Two lines: a runtime, and the staged build to run with it. */
    current: within('current'),
    /** The folder of the last build whose host started. */
    proven: within('proven'),
    /** Exists from `holdfast stop` until the user next asks for something. */
    stopped: within('stopped'),
    settings: within('settings.json'),
    builds: within('builds'),
    bin: within('bin'),
    terminals: within('terminals'),
    history: within('history'),
    links: within('links'),
    logs: within('logs'),
    sockets: within(SOCKETS),
  };
}

/** Whoever can write to the folder chooses the code that Holdfast runs, so only its owner may. */
export function prepareStateFolder(folder: StateFolder): void {
  const refuse = (cause: string) =>
    new HoldfastError('StateFolderUnusable', `${cause}, or set HOLDFAST_HOME to another folder.`);
  const create = (path: string) => {
    try {
      mkdirSync(path, { recursive: true, mode: PRIVATE_FOLDER });
    } catch (error) {
      throw refuse(`Cannot create the state folder (${messageOf(error)}). Fix that`);
    }
  };
  for (const path of [folder.root, folder.machine]) {
    create(path);
    const { uid, mode } = statSync(path);
    if (uid !== process.getuid?.())
      throw refuse(`The state folder ${path} belongs to another user. Take it over`);
    if (mode & 0o022) throw refuse(`Others can write to the state folder ${path}. Run chmod 700 on it`);
  }
  [folder.builds, folder.bin, folder.terminals, folder.logs, folder.sockets].forEach(create);
}
