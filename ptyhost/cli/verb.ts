// What every verb shares.
import type { Command } from 'commander';
import { Link } from '../client/link';
import { install } from '../client/stage';
import { stateFolder } from '../system/paths';

export const ID_HELP = 'an id, a unique prefix of one, or a name';

export interface JsonOption {
  json?: boolean;
}

export function verb(program: Command, name: string, summary: string): Command {
  return program.command(name).description(summary).option('--json', 'print the result as JSON');
}

/** Stages this build first, so that the newest Holdfast on the machine is the one that serves. */
export async function openLink(): Promise<Link> {
  const folder = stateFolder();
  await install(folder, __dirname);
  return new Link(folder);
}

/** Prints `value` as JSON if asked to, and otherwise the text, if there is any. */
export function print({ json }: JsonOption, value: unknown, text = ''): void {
  const output = json ? JSON.stringify(value, null, 2) : text;
  if (output) process.stdout.write(`${output}\n`);
}

/** Names and paths are anyone's text, and must not act on the user's terminal or break a line. */
export function inert(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}
