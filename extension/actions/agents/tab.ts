// Agents in tabs. A tab starts its own, since only it has the shell and environment of an ordinary terminal.
import * as vscode from 'vscode';
import type { AgentWish, Wish } from '../../../ptyhost/protocol/tab-order';
import type { TerminalInfo } from '../../../ptyhost/protocol/terminal';
import type { Services } from '../../services';
import { runVerb } from '../caller';
import { goTo } from '../targets';

export async function startInTab(wish: AgentWish): Promise<void> {
  await vscode.commands.executeCommand('holdfast.openAgent', wish);
}

/** The user has agreed to the end of whatever runs in the terminal `into`. */
export async function openInTab(
  { host }: Services,
  wish: Wish<'agent/open'>,
  ssh?: string,
  into?: string,
): Promise<void> {
  if (ssh === undefined) return startInTab(into ? { ...wish, terminal: into, end: true } : wish);
  const { agent, conversation, fork, cwd, allowBypass } = wish;
  const flags = [
    fork && '--fork',
    allowBypass && '--allow-bypass',
    cwd && `--cwd=${cwd}`,
    into && `--in=${into}`,
  ];
  const args = [...flags.flatMap((flag) => flag || []), '--yes', '--', agent, conversation];
  const { id } = await runVerb<TerminalInfo>(host, ssh, 'resume', ...args);
  await goTo({ id, ssh });
}
