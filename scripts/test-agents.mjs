// `npm run test:agents [AGENT…]`: the real agents, in a network namespace that has nothing but loopback.
import { delimiter, dirname } from 'node:path';
import { run } from './run.mjs';
import { AGENT_PACKAGES, agentPrograms, condaTool, offline, requireSystemPackages } from './tools.mjs';

const wished = process.argv.slice(2);
const names = wished.length > 0 ? wished : Object.keys(AGENT_PACKAGES);
requireSystemPackages(['iproute2', 'git']);
// Gemini CLI needs a newer Node than Holdfast does.
const node = names.includes('gemini') ? condaTool('node') : process.execPath;
const env = {
  PATH: [dirname(node), '/usr/bin', '/bin'].join(delimiter),
  AGENT_PROGRAMS: agentPrograms(names),
  AGENTS: names.join(),
};
const mocha = [
  process.execPath,
  'node_modules/mocha/bin/mocha.js',
  '--timeout',
  '180000',
  'test/agents/*.test.ts',
];
run(...offline(mocha), { env });
