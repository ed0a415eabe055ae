import { execFile } from 'node:child_process';

/** Runs a program of the system. One that is missing fails like any other, with the cause as its output. */
export function ask(file: string, ...args: string[]): Promise<{ ok: boolean; output: string }> {
  return new Promise((resolve) => {
    execFile(file, args, { timeout: 20_000 }, (error, stdout, stderr) =>
      resolve({ ok: !error, output: (stdout || stderr || error?.message || '').trim() }),
    );
  });
}
