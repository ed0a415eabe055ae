// Shows, with a real terminal, that terminals survive on this machine.
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HoldfastError } from '../protocol/errors';
import type { TerminalInfo } from '../protocol/terminal';
import { type Finding, passed } from '../system/hazards';
import { replaceHost } from './connect';
import { createTerminal, ownEnvironment } from './create';
import type { Link } from './link';
import { typist } from './typist';

const STEP_MS = 15_000;

function inTime<T>(what: string, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    setTimeout(() => reject(new HoldfastError('TimedOut', `${what} took too long.`)), STEP_MS).unref();
    work.then(resolve, reject);
  });
}

/** Yields a finding for each step that holds, and throws at the first that does not. */
export async function* probeSurvival(link: Link): AsyncGenerator<Finding> {
  const made: TerminalInfo[] = [];
  const start = async (file: string, ...args: string[]) => {
    const terminal = await createTerminal(link, {
      name: 'holdfast doctor',
      cwd: tmpdir(),
      environment: ownEnvironment(),
      program: { kind: 'command', file, args },
      size: { columns: 80, rows: 24 },
    });
    made.push(terminal);
    return terminal;
  };
  const say = async (typeInto: TerminalInfo, word: string, expected: string) => {
    await typist(link, typeInto.id)(Buffer.from(`${word}\r`));
    await inTime(
      `The probe's answer`,
      link.request('terminal/waitForText', { terminal: typeInto.id, pattern: expected }),
    );
  };

  try {
    const probe = await start('/bin/sh', '-c', 'while read -r word; do echo "$word $$."; done');
    const answer = (word: string) => `${word} ${probe.pid}\\.`;
    await say(probe, 'started', answer('started'));
    yield passed('addon', `A probe terminal started as process ${probe.pid}.`);

    const viewer = await start(join(link.folder.bin, 'holdfast'), 'attach', probe.id);
    await inTime(
      'Attaching',
      link.request('terminal/waitForText', { terminal: viewer.id, pattern: answer('started') }),
    );
    if (viewer.pid) process.kill(viewer.pid, 'SIGKILL');
    await link.request('terminal/waitForExit', { terminal: viewer.id });
    await say(probe, 'alone', answer('alone'));
    yield passed('viewer', 'The probe survived kill -9 of its viewer.');

    const old = await link.session();
    await replaceHost(link.folder, old);
    const { host } = await link.sessionAfter(old);
    await say(probe, 'kept', `${answer('started')}[^]*${answer('kept')}`);
    yield passed(
      'host',
      `The probe and its screen survived as host ${host.pid} replaced host ${old.host.pid}.`,
    );
  } finally {
    await Promise.allSettled(
      made.map(({ id }) => link.request('terminal/delete', { terminal: id, end: true })),
    );
  }
}
