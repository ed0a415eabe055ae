// Outside programs that `npm start`, the tests and the benchmark need.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { findProgram, projectRoot, run } from './run.mjs';

/** A conda environment. Several checkouts can share one through HOLDFAST_TOOLS. */
const toolsFolder = resolve(projectRoot, process.env.HOLDFAST_TOOLS || '.tools/conda');

/** The editor harness reaches into the workbench, so its version is fixed. */
const pinned = { node: 'nodejs=22', 'code-server': 'code-server=4.114' };

/** The path of conda-forge's build of a program, such as `tmux` or `zellij`. Installs it on first use. */
export function condaTool(name) {
  const path = join(toolsFolder, 'bin', name);
  if (existsSync(path)) return path;
  const conda = findProgram('micromamba', 'mamba', 'conda');
  if (!conda) throw new Error(`${name} comes from conda-forge. Install micromamba, then try again.`);
  const verb = existsSync(join(toolsFolder, 'conda-meta')) ? 'install' : 'create';
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  run(conda, [verb, '--yes', '--quiet', '--prefix', toolsFolder, ...channel, pinned[name] ?? name]);
  return path;
}

/** The command that starts code-server. Its own wrapper splits arguments at spaces and needs Node 22 on PATH. */
export function codeServerCommand() {
  condaTool('code-server');
  return [join(toolsFolder, 'bin/node'), join(toolsFolder, 'share/code-server/out/node/entry.js')];
}

/** The versions that the manifests were checked against. */
export const AGENT_PACKAGES = {
  claude: '@anthropic-ai/claude-code@2.1.358',
  codex: '@openai/codex@0.177.4',
  gemini: '@google/gemini-cli@0.72.0',
  opencode: 'opencode-ai@1.19.5',
};

/** The folder that holds these agents' programs. Installs them on first use. */
export function agentPrograms(names) {
  // Beside the conda environment, which cannot be created in a folder that holds anything.
  const prefix = `${toolsFolder}-agents`;
  const programs = join(prefix, 'node_modules', '.bin');
  const missing = names
    .filter((name) => !existsSync(join(programs, name)))
    .map((name) => AGENT_PACKAGES[name]);
  if (missing.length > 0) run('npm', ['install', '--prefix', prefix, '--save-exact', ...missing]);
  return programs;
}

/** The program and arguments that run a command in a network namespace that has nothing but loopback. */
export function offline(command) {
  const asRoot = process.getuid() === 0 ? [] : ['--map-root-user'];
  const script = 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"';
  return ['unshare', [...asRoot, '--net', 'sh', '-c', script, 'sh', ...command]];
}

/** Each Debian package, with the programs of which any one will do in its place. */
const systemPackages = {
  chromium: ['chromium', 'chromium-browser', 'google-chrome'],
  zsh: ['zsh'],
  fish: ['fish'],
  tmux: ['tmux'],
  git: ['git'],
  iproute2: ['ip', '../sbin/ip'],
  procps: ['ps'],
  lsof: ['lsof'],
  systemd: ['systemd-analyze'],
  'openssh-client': ['ssh-agent'],
  'openssh-server': ['sshd', '../sbin/sshd'],
};

export function findBrowser() {
  return process.env.HOLDFAST_TEST_BROWSER || findProgram(...systemPackages.chromium);
}

/** Installs those that are missing when it may, and otherwise throws an error that names them. */
export function requireSystemPackages(names) {
  const isPresent = (name) => (name === 'chromium' ? findBrowser() : findProgram(...systemPackages[name]));
  const missing = names.filter((name) => !isPresent(name));
  if (missing.length === 0) return;
  if (process.getuid?.() !== 0 || !findProgram('apt-get')) {
    throw new Error(`Install these packages first: ${missing.join(' ')}.`);
  }
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  run('apt-get', ['update', '-qq'], { env });
  run('apt-get', ['install', '-qq', '--no-install-recommends', ...missing], { env });
}
