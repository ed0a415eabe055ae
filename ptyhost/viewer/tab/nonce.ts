// VS Code trusts a shell integration report only when it carries the tab's nonce. A shell outlives its tabs,
// so it gets a nonce of its own, and each viewer swaps that for its tab's. Forged reports stay untrusted.
import { createHmac, randomBytes } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Environment, Program } from '../../protocol/terminal';
import { PRIVATE_FILE, unless } from '../../system/files';
import type { StateFolder } from '../../system/paths';

const REPORT = /\x1b]633;[^\x07\x1b]*/g;

export function shellNonce(folder: StateFolder, terminal: string): string {
  const keyFile = join(folder.machine, 'nonce-key');
  if (!existsSync(keyFile)) {
    // Of tabs that start together, the first to link its draft decides.
    const draft = `${keyFile}.${process.pid}`;
    writeFileSync(draft, randomBytes(32), { mode: PRIVATE_FILE });
    unless(['EEXIST'], () => linkSync(draft, keyFile));
    rmSync(draft);
  }
  return createHmac('sha256', readFileSync(keyFile)).update(terminal).digest('hex').slice(0, 32);
}

/**
 * VS Code's script for fish loses the nonce in a local variable. VS Code then reads each command line off the
 * screen, which it cannot do while a repaint goes by.
 */
export function withTrustedReports(shell: Program, { VSCODE_INJECTION }: Environment): Program {
  if (basename(shell.file) !== 'fish' || !VSCODE_INJECTION) return shell;
  return { ...shell, args: ['--init-command', 'set -g __vsc_nonce $VSCODE_NONCE', ...shell.args] };
}

/** A filter for output, which the host cuts only between sequences. A nonce that is printed as text stays. */
export function swapNonce(from: string, to: string): (chunk: Buffer) => Buffer {
  return (chunk) => {
    if (!chunk.includes(from)) return chunk;
    const swapped = chunk.toString('latin1').replace(REPORT, (report) => report.replace(from, to));
    return Buffer.from(swapped, 'latin1');
  };
}
