// Starting things as a shell of the user's would, here or on another machine.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import * as vscode from 'vscode';
import { Link } from '../../ptyhost/client/link';
import { exitOf, NOT_INSTALLED, notInstalled, sshHoldfast } from '../../ptyhost/client/ssh';
import { UNATTENDED } from '../../ptyhost/client/ssh-route';
import { ownShell } from '../../ptyhost/client/wake';
import type { Host } from '../host';
import { asText } from '../report';

/** The extension host's own variables, which would make `code` or an Electron app in a terminal misbehave. */
const EDITORS_OWN = /^(ELECTRON_|VSCODE_(?!PORTABLE$))/;

export function caller(): ReturnType<typeof ownShell> {
  const { environment, shell } = ownShell();
  const kept = Object.entries(environment).filter(([name]) => !EDITORS_OWN.test(name));
  return { environment: Object.fromEntries(kept), shell };
}

export async function withLink<T>({ folder }: Host, use: (link: Link) => Promise<T>): Promise<T> {
  const link = new Link(folder);
  try {
    return await use(link);
  } finally {
    link.close();
  }
}

export function withProgress<T>(title: string, work: () => Promise<T>): Thenable<T> {
  const location = vscode.ProgressLocation.Notification;
  return vscode.window.withProgress({ location, title: asText(title) }, work);
}

/** Runs a verb with `--json`. A verb that fails may still have a result, as `doctor` does. */
export async function runVerb<T>(
  host: Host,
  ssh: string | undefined,
  verb: string,
  ...args: string[]
): Promise<T> {
  const words = [verb, '--json', ...args];
  const child =
    ssh === undefined
      ? spawn(join(host.folder.bin, 'holdfast'), words, { env: caller().environment })
      : sshHoldfast(ssh, ['-T', ...UNATTENDED], 'pipe', words);
  child.stdin?.end();
  const [code, output, complaint] = await Promise.all([
    exitOf(child),
    text(child.stdout as Readable),
    text(child.stderr as Readable),
  ]);
  if (ssh !== undefined && code === NOT_INSTALLED) throw notInstalled(ssh);
  // The rc files of the other machine may print something first.
  const start = output.search(/^(\[\]?|\{)$/m);
  if (start >= 0) return JSON.parse(output.slice(start));
  const cause = complaint.trim().split('\n').at(-1) || `holdfast ${verb} failed with code ${code}.`;
  throw new Error(cause.replace(/^holdfast: /, ''));
}
