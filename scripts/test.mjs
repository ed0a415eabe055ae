// `npm test`: installs what is missing, then runs every check.
import { installDependencies, run } from './run.mjs';
import { agentPrograms, codeServerCommand, offline, requireSystemPackages } from './tools.mjs';

const checks = {
  lint: undefined,
  typecheck: undefined,
  'test:unit': undefined,
  'test:host': () =>
    requireSystemPackages([
      'zsh',
      'fish',
      'tmux',
      'git',
      'procps',
      'lsof',
      'systemd',
      'openssh-client',
      'openssh-server',
    ]),
  'test:soak': undefined,
  'test:agents claude codex': () => {
    requireSystemPackages(['iproute2', 'git']);
    run(...offline(['true']));
    agentPrograms(['claude', 'codex']);
  },
  'test:editor': () => {
    requireSystemPackages(['chromium', 'zsh', 'fish', 'git', 'procps', 'openssh-client', 'openssh-server']);
    codeServerCommand();
  },
};

function attempt(script, prepare) {
  let prepared = false;
  try {
    prepare?.();
    prepared = true;
    run('npm', ['run', ...script.split(' ')]);
    return { script, ok: true, note: 'passed' };
  } catch (error) {
    if (prepared) return { script, ok: false, note: 'FAILED' };
    return { script, ok: !process.env.CI, note: `CANNOT RUN. ${error.message}` };
  }
}

installDependencies();
run('npm', ['run', 'build']);
const results = Object.entries(checks).map(([script, prepare]) => attempt(script, prepare));
console.log(`\n${results.map(({ script, note }) => `${script.padEnd(24)} ${note}`).join('\n')}`);
process.exitCode = results.every(({ ok }) => ok) ? 0 : 1;
