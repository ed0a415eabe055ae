import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { runDaemon } from '../system/daemon';
import { keeperSocketName } from '../system/keeper-socket';
import { openLog, traceOf } from '../system/log';
import { SOCKETS, stateFolder } from '../system/paths';
import { processes } from '../system/processes';
import { loadAddon } from './addon';
import { Keeper } from './keeper';

const { values } = parseArgs({
  options: { 'pty-keeper': { type: 'boolean' }, context: { type: 'string', default: '' } },
});
const folder = stateFolder();
const log = openLog(folder, 'keeper');

// Every terminal here dies with this process, so it outlives its own faults and a lost login.
process.on('uncaughtException', (error) => log(traceOf(error)));
process.on('SIGHUP', () => log('ignoring SIGHUP'));

runDaemon(log, async () => {
  loadAddon();
  const name = keeperSocketName(process.pid, (await processes.startOf(process.pid)) ?? '');
  await new Keeper(folder, join(SOCKETS, name), values.context, log).listen();
  log('started');
});
