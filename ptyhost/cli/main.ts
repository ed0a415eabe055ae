#!/usr/bin/env node
import { Command } from 'commander';
import { isError, messageOf } from '../protocol/errors';
import { readBuild } from '../system/current';
import { hasCode } from '../system/files';
import { addAttach } from './attach';
import { addClose } from './close';
import { addHandoff } from './handoff';
import { addLs } from './ls';
import { addNew } from './new';
import { addRead } from './read';
import { addSend } from './send';
import { addStatus } from './status';
import { addStop } from './stop';
import { inert } from './verb';
import { addWait } from './wait';

/** As timeout(1) does. */
const TIMED_OUT = 124;

const errorLine = (message: string) => `holdfast: ${inert(message.trim().replace(/\s*\n\s*/g, ' '))}\n`;

const program = new Command('holdfast')
  .description('Terminals that keep running when their window does not.')
  .version(readBuild(__dirname).version)
  .enablePositionalOptions()
  .configureOutput({ outputError: (message, write) => write(errorLine(message.replace(/^error: /, ''))) })
  .hook('preAction', () => {
    if (process.platform === 'win32') program.error('Holdfast runs on Linux and macOS. On Windows, use WSL.');
  });
for (const add of [
  addNew,
  addLs,
  addAttach,
  addSend,
  addRead,
  addWait,
  addClose,
  addStatus,
  addHandoff,
  addStop,
]) {
  add(program);
}

// A reader such as `head` may leave early.
process.stdout.on('error', (error) => process.exit(hasCode(error, 'EPIPE') ? 0 : 1));

program
  .parseAsync()
  .catch((error) => {
    process.stderr.write(errorLine(messageOf(error)));
    process.exitCode = isError(error, 'TimedOut') ? TIMED_OUT : 1;
  })
  .finally(() => process.stdout.write('', () => process.exit()));
