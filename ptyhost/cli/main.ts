import { Command } from 'commander';
import { unpackArguments } from '../client/ssh';
import { sshRoute } from '../client/ssh-route';
import { isError, messageOf } from '../protocol/errors';
import { readBuild } from '../system/current';
import { hasCode } from '../system/files';
import { agentVerbs } from './agent-verbs';
import { addAttach } from './attach';
import { addClose } from './close';
import { addDoctor } from './doctor';
import { addGc } from './gc';
import { addHandoff } from './handoff';
import { historyVerbs } from './history-verbs';
import { addLs } from './ls';
import { addMoves } from './move';
import { addNew } from './new';
import { addRead } from './read';
import { addRecap } from './recap';
import { addRelay } from './relay';
import { addRemote, RELAYED_VERBS, runRemotely } from './remote';
import { addReopen } from './reopen';
import { addRestore } from './restore';
import { addSave } from './save';
import { addSearch } from './search';
import { addSend } from './send';
import { addService } from './service';
import { addSet } from './set';
import { addSleep } from './sleep';
import { addStatus } from './status';
import { addStop } from './stop';
import { reportProblems, useRoute, warn } from './verb';
import { addWait } from './wait';
import { addWake } from './wake';
import { addWatch } from './watch';

/** As timeout(1) does. */
const TIMED_OUT = 124;

const program = new Command('holdfast')
  .description('Terminals that keep running when their window does not.')
  .version(readBuild(__dirname).version)
  .option('--ssh <host>', 'act on another machine, through your own SSH config and keys')
  .enablePositionalOptions()
  .configureOutput({ outputError: (message) => warn(message.replace(/^error: /, '')) })
  .hook('preAction', () => {
    if (process.platform === 'win32') program.error('Holdfast runs on Linux and macOS. On Windows, use WSL.');
  })
  .hook('preSubcommand', async (_, command) => {
    const { ssh } = program.opts<{ ssh?: string }>();
    if (ssh === undefined) return;
    if (RELAYED_VERBS.includes(command.name())) useRoute(sshRoute(ssh, { attended: true }));
    else process.exit(await runRemotely(ssh, program.args));
  });
for (const add of [
  ...[addNew, addLs, addAttach, addSend, addRead, addWait, addSet, addWatch, addRecap, addSearch],
  ...[addClose, addReopen, addSleep, addWake, addMoves, addSave, addRestore, addGc],
  ...agentVerbs,
  ...historyVerbs,
  ...[addStatus, addHandoff, addStop, addDoctor, addService, addRemote, addRelay],
]) {
  add(program);
}

// A reader such as `head` may leave early.
process.stdout.on('error', (error) => process.exit(hasCode(error, 'EPIPE') ? 0 : 1));

program
  .parseAsync(unpackArguments(process.argv.slice(2)), { from: 'user' })
  .catch((error) => {
    warn(messageOf(error));
    if (isError(error, 'TimedOut')) process.exit(TIMED_OUT);
    process.exitCode = 1;
  })
  .then(reportProblems)
  .finally(() => process.stdout.write('', () => process.exit()));
