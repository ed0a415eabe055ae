import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readlinkSync } from 'node:fs';
import { readIfPresent, unless } from './files';

function digest(...facts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(facts)).digest('hex').slice(0, 12);
}

function output(file: string, ...args: string[]): string {
  return execFileSync(file, args, { encoding: 'utf8' });
}

/** Hashed, as machine-id(5) asks. Containers often have no id, and then share one folder. */
export function machineId(): string {
  const id =
    process.platform === 'darwin'
      ? /"IOPlatformUUID" = "(.+)"/.exec(
          output('/usr/sbin/ioreg', '-rd1', '-c', 'IOPlatformExpertDevice'),
        )?.[1]
      : readIfPresent('/etc/machine-id') || readIfPresent('/var/lib/dbus/machine-id');
  return digest('holdfast', id?.trim());
}

const INHERITED_STATUS = /^(Umask|Uid|Gid|Groups|NoNewPrivs|Seccomp|CapBnd|CapAmb|Cpus_allowed):.*/gm;

function linuxContext(): unknown[] {
  const read = (name: string) => unless(['EINVAL', 'EACCES'], () => readIfPresent(`/proc/self/${name}`));
  const namespace = (name: string) =>
    unless(['ENOENT', 'EACCES'], () => readlinkSync(`/proc/self/ns/${name}`));
  return [
    read('status')?.match(INHERITED_STATUS),
    ...['limits', 'sessionid', 'attr/current'].map(read),
    ...['mnt', 'pid', 'user'].map(namespace),
  ];
}

function macContext(): unknown[] {
  return [
    process.getgroups?.(),
    output('/bin/sh', '-c', 'umask; ulimit -a; /bin/launchctl managerpid; id -A'),
  ];
}

/** Names all that a child of this process would inherit and could not change. */
export function launchContext(buildId: string): string {
  return digest(buildId, process.platform === 'darwin' ? macContext() : linuxContext());
}
