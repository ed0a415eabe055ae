// How systemd and launchd are told to run `holdfast service run`.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { escapeMarkup } from '../protocol/text';

export const SYSTEMD_UNIT = 'holdfast.service';
export const LAUNCHD_LABEL = 'holdfast.service';

/** Through a login shell, so that restored commands find what the user's profile puts on PATH. */
const throughLoginShell = (command: string[]) => ['/bin/sh', '-lc', 'exec "$@"', 'sh', ...command];

/** systemd.service(5) expands `%` and `$` even within quotes. */
function systemdWord(word: string): string {
  return `"${word.replace(/[\\"]/g, '\\$&').replaceAll('\n', '\\n').replace(/[%$]/g, '$&$&')}"`;
}

export function systemdUnit(command: string[]) {
  const [program, ...args] = throughLoginShell(command);
  return {
    path: join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd', 'user', SYSTEMD_UNIT),
    content: `[Unit]
Description=Holdfast terminals

[Service]
ExecStart=${program} ${args.map(systemdWord).join(' ')}
Restart=on-failure
RestartSec=2
# Stopping or restarting the service must end no terminal.
KillMode=process

[Install]
WantedBy=default.target
`,
  };
}

export function launchdAgent(command: string[]) {
  const words = throughLoginShell(command).map((word) => `    <string>${escapeMarkup(word)}</string>`);
  return {
    path: join(homedir(), 'Library', 'LaunchAgents', `${LAUNCHD_LABEL}.plist`),
    content: `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>${LAUNCHD_LABEL}</string>
  <key>ProgramArguments</key>
  <array>
${words.join('\n')}
  </array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>AbandonProcessGroup</key><true/>
  <key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`,
  };
}
