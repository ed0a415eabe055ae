import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { HoldfastError } from '../../protocol/errors';
import { keeperOfSocket } from '../../system/keeper-socket';
import { SOCKETS } from '../../system/paths';
import { connectIfListening } from '../../system/sockets';
import { KeeperLink } from './keeper-link';

/** How long other callers wait for the keeper that one of them was asked to start. */
const KEEPER_START_MS = 5000;
const POLL_MS = 20;
/** A socket that refuses connections may be one that its keeper has only just bound. */
const STALE_SOCKET_MS = 60_000;

/** Every keeper on this machine. */
export class Keepers {
  private readonly links = new Map<string, KeeperLink>();
  private readonly requestedAt = new Map<string, number>();
  private discovering: Promise<unknown> = Promise.resolve();

  constructor(private readonly adopt: (keeper: KeeperLink) => Promise<void>) {}

  get all(): KeeperLink[] {
    return [...this.links.values()];
  }

  /** Connects to keepers that are new to this host, and adopts their ptys. */
  discover(): Promise<void> {
    const discovery = this.discovering.then(() => this.scan());
    this.discovering = Promise.allSettled([discovery]);
    return discovery;
  }

  /** Asks the first caller to start one if there is none, and has the others wait for it. */
  async forContext(context: string): Promise<KeeperLink> {
    const find = () => this.all.find(({ hello }) => hello.context === context);
    for (;;) {
      if (!find()) await this.discover();
      const keeper = find();
      if (keeper) {
        this.requestedAt.delete(context);
        return keeper;
      }
      if (performance.now() - (this.requestedAt.get(context) ?? -Infinity) > KEEPER_START_MS) {
        this.requestedAt.set(context, performance.now());
        throw new HoldfastError('KeeperNeeded', 'No keeper runs in this launch context.');
      }
      await delay(POLL_MS);
    }
  }

  private async scan(): Promise<void> {
    for (const name of readdirSync(SOCKETS)) {
      if (!keeperOfSocket(name) || this.links.has(name)) continue;
      const path = join(SOCKETS, name);
      const socket = await connectIfListening(path);
      if (!socket) removeIfStale(path);
      const keeper = socket && (await KeeperLink.greet(socket));
      if (!keeper) continue;
      this.links.set(name, keeper);
      void keeper.closed.then(() => this.links.delete(name));
      await this.adopt(keeper);
    }
  }
}

function removeIfStale(path: string): void {
  const boundAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Date.now() - boundAt > STALE_SOCKET_MS) rmSync(path, { force: true });
}
