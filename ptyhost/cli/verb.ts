// What every verb shares.
import type { Command } from 'commander';
import { Link, type Route } from '../client/link';
import { install } from '../client/stage';
import type { Collection } from '../protocol/terminal';
import { inert } from '../protocol/text';
import { stateFolder } from '../system/paths';

export const FRESH_HELP = 'start without the old screen, and resume no agent';

export interface JsonOption {
  json?: boolean;
}

let link: Link | undefined;
let route: Route | undefined;

/** Sends this run's requests to another machine's host. */
export function useRoute(other: Route): void {
  route = other;
}

export function verb(program: Command, name: string, summary: string): Command {
  return program.command(name).description(summary).option('--json', 'print the result as JSON');
}

export function terminalVerb(program: Command, name: string, summary: string): Command {
  return verb(program, name, summary).argument('<id>', 'an id, a unique prefix of one, or a name');
}

/** Stages this build first, so that the newest Holdfast on the machine is the one that serves. */
export async function openLink(): Promise<Link> {
  const folder = stateFolder();
  if (!route) await install(folder, __dirname);
  link = new Link(folder, route);
  return link;
}

/** Later requests use the id, so that one repeated after a host's death cannot find another terminal of that name. */
export async function locate(reference: string, prefer?: Collection) {
  const link = await openLink();
  const terminal = await link.request('terminal/find', { terminal: reference, prefer });
  return { link, terminal, id: terminal.id };
}

/** Tells the user what has gone wrong in the background since they last heard. */
export async function reportProblems(): Promise<void> {
  const problems = await link?.current?.request('host/problems', {}).catch(() => []);
  problems?.forEach(warn);
}

/** Prints `value` as JSON if asked to, and otherwise the text, if there is any. */
export function print({ json }: JsonOption, value: unknown, text = ''): void {
  const output = json ? JSON.stringify(value, null, 2) : text;
  if (output) process.stdout.write(`${output}\n`);
}

/** One line on standard error. */
export function warn(message: string): void {
  process.stderr.write(`holdfast: ${inert(message.trim().replace(/\s*\n\s*/g, ' '))}\n`);
}

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;
