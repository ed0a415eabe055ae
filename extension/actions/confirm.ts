import * as vscode from 'vscode';
import { lines, subjectOf } from '../views/wording';
import type { Target } from './targets';

const MAX_LISTED = 10;

/** A modal dialog shows its text as it is. */
export async function confirm(question: string, detail: string, action: string): Promise<boolean> {
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, action)) === action;
}

export function listed(items: string[]): string {
  const more = items.length - MAX_LISTED;
  return lines(...items.slice(0, MAX_LISTED), more > 0 && `and ${more} more`);
}

/** Asks once, and only if something more than an idle shell would end. */
export async function mayEnd(targets: Target[], action: string): Promise<boolean> {
  const running = targets.filter(({ terminal }) => terminal.state === 'running');
  const current = await Promise.all(
    running.map(({ machine, ref }) => machine.request('terminal/get', { terminal: ref.id })),
  );
  const busy = current.filter((terminal) => terminal.busy);
  if (busy.length === 0) return true;
  const programs = listed(busy.map(({ command, program }) => command ?? program));
  return confirm(`End what is running in ${subjectOf(busy)}?`, programs, action);
}

/** Undefined if the user cancels. */
export async function mayBypass(flags: string[]): Promise<boolean | undefined> {
  if (flags.length === 0) return false;
  const detail = `It last ran with:\n${listed([...new Set(flags)])}`;
  const choice = await vscode.window.showWarningMessage(
    'Let the agent skip its permission checks again?',
    { modal: true, detail },
    'Keep the Checks',
    'Skip Them',
  );
  return choice && choice === 'Skip Them';
}
