// How terminals and conversations are put into words. All of it is plain text.
import { homedir } from 'node:os';
import type { ConversationInfo } from '../../ptyhost/protocol/history-messages';
import type { Ending, TerminalInfo } from '../../ptyhost/protocol/terminal';
import { inert } from '../../ptyhost/protocol/text';

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact' });
const ENDINGS: Record<Exclude<Ending['reason'], 'exited'>, string> = {
  lost: 'interrupted',
  closed: 'closed',
  slept: 'sleeping',
  stopped: 'stopped',
};

type Fact = string | null | undefined | false;

export const oneLine = (text: string) => inert(text.replace(/\s+/g, ' ').trim());
export const facts = (...parts: Fact[]) => oneLine(parts.filter(Boolean).join(' · '));
export const lines = (...parts: Fact[]) => parts.flatMap((part) => (part ? oneLine(part) : [])).join('\n');
export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Not "5 min ago", which would need a timer to stay true. */
export function moment(at: number): string {
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  return isToday ? CLOCK.format(at) : `${DAY.format(at)}, ${CLOCK.format(at)}`;
}

export const isWithin = (folder: string, path: string) => `${path}/`.startsWith(folder.replace(/\/?$/, '/'));

export function shortPath(path: string, ssh?: string): string {
  if (ssh !== undefined) return `${ssh}:${path}`;
  return isWithin(homedir(), path) ? `~${path.slice(homedir().length)}` : path;
}

export function titleOf({ emoji, name }: TerminalInfo): string {
  return oneLine(emoji ? `${emoji} ${name}` : name);
}

/** One by its name, several by their number. */
export function subjectOf(terminals: TerminalInfo[]): string {
  const [only, second] = terminals;
  return only && !second ? `"${oneLine(only.name)}"` : counted(terminals.length, 'terminal');
}

/** What it is doing, leaving out what its name already says. */
export function activityOf({ agent, ending, resume, command, program, name }: TerminalInfo): string {
  if (agent) return agent.step && agent.state !== 'done' ? `${agent.state}: ${agent.step}` : agent.state;
  if (!ending) return command ?? (program === name ? '' : program);
  if (ending.reason !== 'exited') return facts(ENDINGS[ending.reason], resume?.label);
  return ending.exitCode ? `exited with ${ending.exitCode}` : 'exited';
}

export function tallyOf(terminals: TerminalInfo[]) {
  const running = terminals.filter(({ state }) => state === 'running').length;
  const waiting = terminals.filter(({ agent }) => agent?.state === 'waiting').length;
  const text = facts(waiting > 0 && `${waiting} waiting`, running > 0 && `${running} running`);
  return { running, waiting, text };
}

export function topicOf({ title, recap, id }: ConversationInfo): string {
  return oneLine(title ?? recap ?? id);
}

export function modelOf({ provider, model, effort, contextTokens }: ConversationInfo): string {
  return facts(provider, model, effort, contextTokens !== null && `${COMPACT.format(contextTokens)} context`);
}
