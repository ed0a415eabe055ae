// A process cannot be given new variables. So those that name a window's sockets and scripts name links instead,
// and the links follow the user from viewer to viewer.
import { existsSync, mkdirSync, realpathSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { LIVE_VARIABLES } from '../../protocol/live-variables';
import type { Environment } from '../../protocol/terminal';
import { PRIVATE_FOLDER } from '../../system/files';
import type { Log } from '../../system/log';

/** The shorter of Linux's and macOS's limits on the path of a socket. */
const MAX_SOCKET_PATH_BYTES = 103;

function point({ link, target }: { link: string; target: string }): void {
  const draft = `${link}.new`;
  rmSync(draft, { force: true });
  symlinkSync(target, draft);
  renameSync(draft, link);
}

export class LiveLinks {
  constructor(
    private readonly directory: string,
    private readonly log: Log,
  ) {}

  /** Returns the variables that now name links. */
  create(environment: Environment): Environment {
    const targets = this.targetsIn(environment);
    const made =
      targets.length > 0 &&
      this.tolerate(() => {
        mkdirSync(this.directory, { recursive: true, mode: PRIVATE_FOLDER });
        targets.forEach(point);
      });
    return made ? Object.fromEntries(targets.map(({ variable, link }) => [variable, link])) : {};
  }

  retarget(environment: Environment): void {
    if (existsSync(this.directory)) this.tolerate(() => this.targetsIn(environment).forEach(point));
  }

  remove(): void {
    this.tolerate(() => rmSync(this.directory, { recursive: true, force: true }));
  }

  /** A full disk costs the links, and not the terminal. */
  private tolerate(change: () => void): boolean {
    try {
      change();
      return true;
    } catch (error) {
      this.log(`cannot change a terminal's links: ${(error as NodeJS.ErrnoException).code}`);
      return false;
    }
  }

  private targetsIn(environment: Environment) {
    return Object.entries(LIVE_VARIABLES).flatMap(([variable, name]) => {
      const value = environment[variable];
      const link = join(this.directory, name);
      if (!value || !isAbsolute(value) || !existsSync(value)) return [];
      if (Buffer.byteLength(link) > MAX_SOCKET_PATH_BYTES) return [];
      // A viewer inside another terminal has that terminal's links, which end with it. The user's own links stay.
      const target = value.startsWith(join(this.directory, '..')) ? realpathSync(value) : value;
      return { variable, link, target };
    });
  }
}
