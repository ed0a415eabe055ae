import { createTerminal } from '../../client/create';
import { Link } from '../../client/link';
import { sshRoute } from '../../client/ssh-route';
import { isError } from '../../protocol/errors';
import type { Result } from '../../protocol/messages';
import type { TabOrder } from '../../protocol/tab-order';
import type { Ending, Environment, Program } from '../../protocol/terminal';
import { unless } from '../../system/files';
import type { StateFolder } from '../../system/paths';
import { showOnTty } from '../tty';
import { ttySize } from '../tty-surface';
import { Errands } from './errands';
import { guardAgainstLines } from './line-guard';
import { shellNonce, swapNonce, withTrustedReports } from './nonce';
import type { Reporter } from './reporter';
import { SleepingTab } from './sleeping';
import { controlTitle } from './title';
import { wakerOf } from './waker';

/** Any host can show a terminal, even one that cannot say more about it. */
type Known = Result<'terminal/get'> | 'unknown' | 'deleted';

/** Starts the terminal if the order says so, shows it until it ends or the tab closes, and returns an exit code. */
export async function showInTab(
  folder: StateFolder,
  order: TabOrder,
  shell: Program,
  { VSCODE_NONCE: nonce, ...environment }: Environment,
  reporter: Reporter,
): Promise<number> {
  const { terminal, create, ssh, readOnly, awaitsErrand } = order;
  const openLink = () => new Link(folder, ssh === undefined ? undefined : sshRoute(ssh, { attended: true }));
  const link = openLink();
  await link.session();
  const ownNonce = shellNonce(folder, terminal);
  const program = withTrustedReports(shell, environment);
  const caller = {
    environment: { ...environment, VSCODE_NONCE: ownNonce },
    shell: { file: program.file, args: program.args },
  };
  const errands = new Errands(link, terminal, caller, reporter);
  const sleeping = new SleepingTab(openLink, order, wakerOf(link, order, caller), reporter);
  const setTitle = controlTitle();
  const onState = ({ program, cwd }: { program: string; cwd?: string }) => {
    setTitle(program);
    // Without shell integration, VS Code takes the folder for links and splits from this process.
    if (cwd && !ssh) unless(['ENOENT', 'EACCES', 'ENOTDIR'], () => process.chdir(cwd));
  };

  if (awaitsErrand && !(await errands.first())) return 0;
  if (create) {
    const start = { program, environment: caller.environment, cwd: process.cwd(), size: ttySize() };
    await createTerminal(link, { id: terminal, workspace: create.workspace, ...start });
  }
  let leads = Boolean(create || awaitsErrand);
  let known: Known = leads ? 'unknown' : await lookUp(link, terminal);
  let isBusy = !create && (typeof known === 'string' || known.busy);
  for (; known !== 'deleted'; known = await lookUp(link, terminal)) {
    if (known !== 'unknown' && known.state === 'sleeping') {
      onState(known);
      const outcome = await sleeping.attend(known);
      if (outcome === 'leave') return 0;
      leads = outcome === 'wake';
      isBusy = false;
      // What has just started is shown even if it has ended already.
      if (outcome !== 'wake') continue;
    }
    process.stdin.resume();
    const parting = await showOnTty(link, {
      terminal,
      readOnly,
      leads,
      tab: { pid: process.pid, nonce },
      filterInput: isBusy ? guardAgainstLines() : undefined,
      filterOutput: nonce ? swapNonce(ownNonce, nonce) : undefined,
      onState,
    });
    if (parting.kind === 'detached') return 0;
    await errands.finish();
    if (!(await goesOn(link, terminal, parting.ending))) return exitCodeOf(parting.ending);
  }
  return 0;
}

/** A tab stays for a terminal that was lost, and for one that was put to sleep only to start something else. */
async function goesOn(link: Link, terminal: string, { reason }: Ending): Promise<boolean> {
  if (reason !== 'slept') return reason === 'lost';
  const known = await lookUp(link, terminal);
  return typeof known !== 'string' && known.state === 'running';
}

/** VS Code shows an alert for any code but 0, which a close or a stop does not deserve. */
function exitCodeOf({ reason, exitCode }: Ending): number {
  return reason === 'exited' ? (exitCode ?? 0) : 0;
}

async function lookUp(link: Link, terminal: string): Promise<Known> {
  try {
    return await link.request('terminal/get', { terminal });
  } catch (error) {
    if (isError(error, 'ClientOutdated')) return 'unknown';
    if (isError(error, 'UnknownTerminal')) return 'deleted';
    throw error;
  }
}
