// Showing, sleeping and waking terminals, and running again what a restart interrupted.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { HoldfastError } from '../../../ptyhost/protocol/errors';
import type { TerminalInfo } from '../../../ptyhost/protocol/terminal';
import { inert } from '../../../ptyhost/protocol/text';
import type { Services } from '../../services';
import { subjectOf, titleOf } from '../../views/wording';
import { runVerb } from '../caller';
import { mayEnd } from '../confirm';
import type { Documents } from '../documents';
import { type Action, chooseTargets, goTo, inBatches, isActive, type Need, type Target } from '../targets';

const ERASE_LINE = '\x15';
const MASKED = /\*{4}/;

const isRunning = ({ state }: TerminalInfo) => state === 'running';

/** The user sees, and may edit, exactly what is typed. */
async function runAgain({ machine, ref, terminal }: Target): Promise<void> {
  const command = await vscode.window.showInputBox({
    prompt: 'This command was interrupted. Enter runs it again.',
    value: inert(terminal.interrupted ?? ''),
    validateInput(text) {
      if (MASKED.test(text)) return 'A credential was not stored. Enter it in place of the asterisks.';
      return /[\ufffd\p{Cc}]/u.test(text)
        ? 'Replace each \ufffd, which stands for a line break or control key.'
        : undefined;
    },
  });
  if (!command) return;
  const { busy, program } = await machine.request('terminal/get', { terminal: ref.id });
  if (busy)
    throw new HoldfastError(
      'StillRunning',
      `${subjectOf([terminal])} is running ${program}, so nothing was typed.`,
    );
  const data = Buffer.from(`${ERASE_LINE}${command}\r`).toString('base64');
  await machine.request('terminal/input', { terminal: ref.id, sender: randomUUID(), sequence: 1, data });
  await goTo(ref);
}

export function processActions(services: Services, documents: Documents): Record<string, Action> {
  const each =
    (to: string, accepts: Need['accepts'], act: (target: Target) => PromiseLike<unknown>): Action =>
    async (...args) => {
      for (const target of await chooseTargets(services, args, { to, accepts })) await act(target);
    };
  const showText = async ({ machine, ref, terminal }: Target) => {
    const { text } = await machine.request('terminal/read', { terminal: ref.id, scrollback: true });
    await documents.show(titleOf(terminal), text || 'No text is stored of this terminal.');
  };
  /** A click on a row starts nothing. */
  const open = (target: Target) =>
    isRunning(target.terminal) || services.tabs.showing(target.ref.id) ? goTo(target.ref) : showText(target);
  /** A tab wakes a shell or an agent by itself, but asks before it starts a command. Here the user has said so. */
  const wake = async ({ ref, terminal: { kind, resume } }: Target) => {
    if (kind === 'command' && !resume) await runVerb(services.host, ref.ssh, 'wake', ref.id);
    await goTo(ref);
  };
  return {
    open: each('open', () => true, open),
    openInEditor: each('open', isActive, ({ ref }) => goTo(ref, { editor: true })),
    watch: each('watch', isRunning, ({ ref }) => goTo(ref, { readOnly: true })),
    showText: each('read', () => true, showText),
    wake: each('wake', (terminal) => isActive(terminal) && !isRunning(terminal), wake),
    runAgain: each(
      'run an interrupted command in',
      (terminal) => isRunning(terminal) && terminal.interrupted !== null,
      runAgain,
    ),
    async sleep(...args) {
      const targets = await chooseTargets(services, args, { to: 'put to sleep', accepts: isRunning });
      if (!(await mayEnd(targets, 'End and Sleep'))) return;
      await inBatches(targets, ({ machine, ref }) => machine.request('terminal/sleep', { terminal: ref.id }));
    },
  };
}
