// `npm start [-- FOLDER]`: builds Holdfast and opens an editor with it.
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { findProgram, installDependencies, projectRoot, run } from './run.mjs';
import { codeServerCommand } from './tools.mjs';

const MAC_CODE = '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';

const folder = resolve(process.argv[2] ?? projectRoot);
const profile = join(projectRoot, '.tools/editor');
/** A profile of its own leaves the user's settings and extensions alone. */
const profileArgs = [
  '--user-data-dir',
  join(profile, 'data'),
  '--extensions-dir',
  join(profile, 'extensions'),
];
const installArgs = ['--install-extension', join(projectRoot, 'holdfast.vsix'), '--force'];

/** What npm adds for a script would reach every terminal, where it upsets nvm and npm itself. */
function ownEnvironment() {
  const variables = Object.entries(process.env).filter(([name]) => !/^(npm_|INIT_CWD$|NODE$)/.test(name));
  const path = process.env.PATH.split(delimiter).filter(
    (entry) => !/node_modules\/\.bin$|node-gyp-bin$/.test(entry),
  );
  return { ...Object.fromEntries(variables), PATH: path.join(delimiter) };
}

function findDesktop() {
  if (process.platform === 'darwin') return findProgram('code') ?? [MAC_CODE].find(existsSync);
  return (
    (process.env.DISPLAY || process.env.WAYLAND_DISPLAY) && findProgram('code', 'code-insiders', 'codium')
  );
}

function openDesktop(code) {
  run(code, [...profileArgs, ...installArgs]);
  run(code, [...profileArgs, '--new-window', folder], { env: ownEnvironment() });
}

function openCodeServer() {
  const [node, entry] = codeServerCommand();
  const address = `127.0.0.1:${process.env.PORT || 8080}`;
  const password = process.env.PASSWORD || randomBytes(12).toString('hex');
  // With this variable, code-server would hand the folder to the editor whose terminal this is.
  const { VSCODE_IPC_HOOK_CLI: _, ...env } = { ...ownEnvironment(), PASSWORD: password };
  const common = [entry, '--config', join(profile, 'config.yaml'), ...profileArgs];
  run(node, [...common, ...installArgs], { env });
  console.log(`\nOpen http://${address} and enter the password ${password}`);
  console.log('Then press F1 and choose "Holdfast: New Terminal". Ctrl-C stops the editor.\n');
  const quiet = ['--disable-telemetry', '--disable-update-check'];
  run(node, [...common, '--auth', 'password', '--bind-addr', address, ...quiet, folder], { env });
}

try {
  installDependencies();
  run('npm', ['run', 'package']);
  mkdirSync(profile, { recursive: true, mode: 0o700 });
  const desktop = findDesktop();
  if (desktop) openDesktop(desktop);
  else openCodeServer();
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
