import { appendFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE_FILE } from './files';
import type { StateFolder } from './paths';

const MAX_LOG_BYTES = 1024 * 1024;

/** Takes ids, pids and causes. Never terminal text, names, environment or the secret. */
export type Log = (message: string) => void;

export function openLog(folder: StateFolder, name: 'host' | 'keeper'): Log {
  const path = join(folder.logs, `${name}.log`);
  return (message) => {
    try {
      appendFileSync(path, `${new Date().toISOString()} [${process.pid}] ${message}\n`, {
        mode: PRIVATE_FILE,
      });
      if (statSync(path).size > MAX_LOG_BYTES) renameSync(path, `${path}.1`);
    } catch {
      // A full disk must end no terminal, and there is nowhere left to report it.
    }
  };
}

export function traceOf(error: unknown): string {
  return error instanceof Error ? (error.stack ?? error.message) : String(error);
}
