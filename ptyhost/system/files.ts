import { readFileSync, renameSync, writeFileSync } from 'node:fs';

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException | undefined)?.code ?? '');
}

/** Runs a system call whose failure with one of these codes is an expected answer. */
export function unless<T>(codes: string[], call: () => T): T | undefined {
  try {
    return call();
  } catch (error) {
    if (hasCode(error, ...codes)) return undefined;
    throw error;
  }
}

export function readIfPresent(path: string): string | undefined {
  return unless(['ENOENT'], () => readFileSync(path, 'utf8'));
}

export function writePrivate(path: string, content: string | Buffer, mode = PRIVATE_FILE): Promise<void> {
  // Most clients write nothing, and start sooner without it.
  const writeFileAtomic: typeof import('write-file-atomic') = require('write-file-atomic');
  return writeFileAtomic(path, content, { mode });
}

/** For a file with one writer that need not outlast a power cut. Readers see it whole, and nobody waits for the disk. */
export function writeFleeting(path: string, content: string): void {
  writeFileSync(`${path}.draft`, content, { mode: PRIVATE_FILE });
  renameSync(`${path}.draft`, path);
}

/** Leaves a file alone that is already right, so that every start can call it. */
export async function ensureContent(path: string, content: string, mode = PRIVATE_FILE): Promise<void> {
  if (readIfPresent(path) !== content) await writePrivate(path, content, mode);
}
