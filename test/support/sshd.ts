import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname } from 'node:path';

/**
 * Makes `far` a machine that `near` reaches as `ssh far`: a real sshd, started for each connection to a loopback
 * port, whose links can be cut. `ssh` reads no config from a scratch home, so a wrapper on PATH names one.
 */
export async function connectBySsh(near, far) {
  for (const key of [far.path('host-key'), near.path('key')])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });
  const config = far.write(
    'sshd_config',
    [
      `HostKey ${far.path('host-key')}`,
      `AuthorizedKeysFile ${near.path('key.pub')}`,
      'StrictModes no',
      'PasswordAuthentication no',
      `SetEnv HOME=${far.home} HOLDFAST_HOME=${far.env.HOLDFAST_HOME} FAR=yes PATH=${dirname(process.execPath)}:/usr/bin:/bin`,
    ].join('\n'),
  );
  far.write('.bashrc', "echo 'an rc file that talks'; PS1='$ '\n");

  const sockets = new Set();
  const server = createServer((socket) => {
    const sshd = spawn('/usr/sbin/sshd', ['-i', '-f', config], { stdio: ['pipe', 'pipe', 'ignore'] });
    socket.pipe(sshd.stdin).on('error', () => socket.destroy());
    sshd.stdout.pipe(socket).on('error', () => socket.destroy());
    sockets.add(socket);
    socket.on('close', () => {
      sockets.delete(socket);
      for (const stream of [sshd.stdin, sshd.stdout]) stream.destroy();
    });
  });
  const listen = (port) => once(server.listen(port, '127.0.0.1'), 'listening');
  await listen(0);
  const { port } = server.address();

  near.write('known_hosts', `[127.0.0.1]:${port} ${readFileSync(far.path('host-key.pub'))}`);
  const clientConfig = near.write(
    'ssh_config',
    [
      'Host far',
      'HostName 127.0.0.1',
      `Port ${port}`,
      `IdentityFile ${near.path('key')}`,
      `UserKnownHostsFile ${near.path('known_hosts')}`,
    ].join('\n'),
  );
  near.mock('ssh', `exec /usr/bin/ssh -F '${clientConfig}' "$@"`);

  return {
    /** Drops every link, and refuses new ones. */
    cut() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
    mend: () => listen(port),
  };
}
