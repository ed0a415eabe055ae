import { createTerminal } from '../../client/create';
import type { Link } from '../../client/link';
import { isError } from '../../protocol/errors';
import type { TabOrder } from '../../protocol/tab-order';
import type { Environment, Program } from '../../protocol/terminal';
import { unless } from '../../system/files';
import { showOnTty } from '../tty';
import { ttySize } from '../tty-surface';
import { guardAgainstLines } from './line-guard';
import { shellNonce, swapNonce, withTrustedReports } from './nonce';
import { controlTitle } from './title';

/** Starts the terminal if the order says so, shows it until it ends or the tab closes, and returns an exit code. */
export async function showInTab(
  link: Link,
  { terminal, create }: TabOrder,
  shell: Program,
  { VSCODE_NONCE: nonce, ...environment }: Environment,
): Promise<number> {
  await link.session();
  const ownNonce = shellNonce(link.folder, terminal);
  if (create) {
    await createTerminal(link, {
      id: terminal,
      workspace: create.workspace,
      cwd: process.cwd(),
      program: withTrustedReports(shell, environment),
      environment: { ...environment, VSCODE_NONCE: ownNonce },
      size: ttySize(),
    });
  }
  const setTitle = controlTitle();
  const parting = await showOnTty(link, {
    terminal,
    leads: create !== undefined,
    tab: { pid: process.pid, nonce },
    filterInput: !create && (await isBusy(link, terminal)) ? guardAgainstLines() : undefined,
    filterOutput: nonce ? swapNonce(ownNonce, nonce) : undefined,
    onState: ({ program, cwd }) => {
      setTitle(program);
      // Without shell integration, VS Code takes the folder for links and splits from this process.
      if (cwd) unless(['ENOENT', 'EACCES', 'ENOTDIR'], () => process.chdir(cwd));
    },
  });
  // VS Code shows an alert for any other code, which a close or a stop does not deserve.
  return parting.kind === 'ended' && parting.ending.reason === 'exited' ? (parting.ending.exitCode ?? 0) : 0;
}

async function isBusy(link: Link, terminal: string): Promise<boolean> {
  try {
    return (await link.request('terminal/get', { terminal })).busy;
  } catch (error) {
    // Any host can show a terminal, even one that cannot answer this.
    if (isError(error, 'ClientOutdated')) return true;
    throw error;
  }
}
