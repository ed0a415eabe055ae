// The `current` pointer, from which everyone starts hosts, keepers and viewers.
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Build } from '../protocol/build';
import { ensureContent, readIfPresent, unless } from './files';
import type { StateFolder } from './paths';

export interface Current {
  runtime: string;
  /** A staged copy of `dist/runtime`. */
  directory: string;
  build: Build;
}

export function readBuild(directory: string): Build {
  return JSON.parse(readFileSync(join(directory, 'build.json'), 'utf8'));
}

/** Undefined when there is no pointer, or its build is gone. */
export function readCurrent(folder: StateFolder): Current | undefined {
  const [runtime, directory] = readIfPresent(folder.current)?.split('\n') ?? [];
  if (!runtime || !directory) return undefined;
  const build = unless(['ENOENT'], () => readBuild(directory));
  return build && { runtime, directory, build };
}

export function writeCurrent(folder: StateFolder, runtime: string, directory: string): Promise<void> {
  return ensureContent(folder.current, `${runtime}\n${directory}\n`);
}

/** Called by a host that has started, with its own folder. It also stands in for a runtime that is gone. */
export async function markProven(folder: StateFolder, directory: string): Promise<void> {
  await ensureContent(folder.proven, directory);
  const current = readCurrent(folder);
  if (current && !existsSync(current.runtime) && existsSync(process.execPath)) {
    await writeCurrent(folder, process.execPath, current.directory);
  }
}

/** Points back at the last build that started, and says whether that is another. */
export async function revertCurrent(folder: StateFolder, failed: Current): Promise<boolean> {
  const proven = readIfPresent(folder.proven);
  if (!proven || basename(proven) === basename(failed.directory) || !existsSync(proven)) return false;
  await writeCurrent(folder, failed.runtime, proven);
  return true;
}

/** An editor's update may remove its runtime. Linux can still run the one that this process came from. */
export function runtimesFor({ runtime }: Current): string[] {
  return [[runtime, process.execPath, `/proc/${process.pid}/exe`].find(existsSync) ?? [], 'node'].flat();
}
