#!/usr/bin/env node
import { Command } from 'commander';
import { isError, messageOf } from '../protocol/errors';
import { readBuild } from '../system/current';
import { hasCode } from '../system/files';
import { agentVerbs } from './agent-verbs';
import { addAttach } from './attach';
import { addClose } from './close';
import { addGc } from './gc';
import { addHandoff } from './handoff';
import { historyVerbs } from './history-verbs';
import { addLs } from './ls';
import { addMoves } from './move';
import { addNew } from './new';
import { addRead } from './read';
import { addRecap } from './recap';
import { addReopen } from './reopen';
import { addRestore } from './restore';
import { addSave } from './save';
import { addSend } from './send';
import { addSet } from './set';
import { addSleep } from './sleep';
import { addStatus } from './status';
import { addStop } from './stop';
import { reportProblems, warn } from './verb';
import { addWait } from './wait';
import { addWake } from './wake';
import { addWatch } from './watch';

/** As timeout(1) does. */
const TIMED_OUT = 124;

const program = new Command('holdfast')
  .description('Terminals that keep running when their window does not.')
  .version(readBuild(__dirname).version)
  .enablePositionalOptions()
  .configureOutput({ outputError: (message) => warn(message.replace(/^error: /, '')) })
  .hook('preAction', () => {
    if (process.platform === 'win32') program.error('Holdfast runs on Linux and macOS. On Windows, use WSL.');
  });
for (const add of [
  ...[addNew, addLs, addAttach, addSend, addRead, addWait, addSet, addWatch, addRecap],
  ...[addClose, addReopen, addSleep, addWake, addMoves, addSave, addRestore, addGc],
  ...agentVerbs,
  ...historyVerbs,
  ...[addStatus, addHandoff, addStop],
]) {
  add(program);
}

// A reader such as `head` may leave early.
process.stdout.on('error', (error) => process.exit(hasCode(error, 'EPIPE') ? 0 : 1));

program
  .parseAsync()
  .catch((error) => {
    warn(messageOf(error));
    if (isError(error, 'TimedOut')) process.exit(TIMED_OUT);
    process.exitCode = 1;
  })
  .then(reportProblems)
  .finally(() => process.stdout.write('', () => process.exit()));
