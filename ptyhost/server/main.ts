import { parseArgs } from 'node:util';
import { PROTOCOL } from '../protocol/build';
import { readBuild } from '../system/current';
import { runDaemon } from '../system/daemon';
import { openLog, traceOf } from '../system/log';
import { stateFolder } from '../system/paths';
import { Host } from './host';

const { values } = parseArgs({ options: { 'pty-host': { type: 'boolean' }, replace: { type: 'string' } } });
const folder = stateFolder();
const log = openLog(folder, 'host');

// A failed chore leaves the rest sound. After anything worse, a new host rebuilt from the keepers is safer.
process.on('unhandledRejection', (error) => log(traceOf(error)));
process.on('uncaughtException', (error) => {
  log(`crashing: ${traceOf(error)}`);
  process.exit(1);
});

runDaemon(log, async () => {
  const host = new Host(folder, { ...readBuild(__dirname), protocol: PROTOCOL, pid: process.pid }, log);
  if (!(await host.start(values.replace ? Number(values.replace) : undefined)))
    setImmediate(() => process.exit(0));
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.once(signal, () => host.leave(signal));
});
