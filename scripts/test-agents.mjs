// `npm run test:agents [AGENT…]`: the real agents, in a network namespace that has nothing but loopback.
import { delimiter, dirname } from 'node:path';
import { run } from './run.mjs';
import { AGENT_PACKAGES, agentPrograms, condaTool, requireSystemPackages } from './tools.mjs';

const wished = process.argv.slice(2);
const names = wished.length > 0 ? wished : Object.keys(AGENT_PACKAGES);
requireSystemPackages(['iproute2', 'git']);
// Gemini CLI needs a newer Node than Holdfast does.
const node = names.includes('gemini') ? condaTool('node') : process.execPath;
const env = {
  PATH: [dirname(node), '/usr/bin', '/bin', '/usr/sbin', '/sbin'].join(delimiter),
  AGENT_PROGRAMS: agentPrograms(names),
  AGENTS: names.join(),
};
const isolated = [...(process.getuid() === 0 ? [] : ['--map-root-user']), '--net'];
const mocha = [
  process.execPath,
  'node_modules/mocha/bin/mocha.js',
  '--timeout',
  '180000',
  'test/agents/*.test.ts',
];
run('unshare', [...isolated, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...mocha], { env });
