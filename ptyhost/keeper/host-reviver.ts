import { messageOf } from '../protocol/errors';
import type { Log } from '../system/log';

const FIRST_DELAY_MS = 5;
const SUCCESSOR_MS = 1000;
const MAX_DELAY_MS = 30_000;
/** A host that lasted this long did not die of its start. */
const STABLE_MS = 1000;

/** Starts hosts, with back-off, for as long as none is connected. */
export class HostReviver {
  private delay = FIRST_DELAY_MS;
  private connectedAt: number | undefined;
  private expectsSuccessor = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly startHost: () => Promise<void>,
    private readonly log: Log,
  ) {}

  hostConnected(): void {
    this.connectedAt = performance.now();
    clearTimeout(this.timer);
  }

  expectSuccessor(): void {
    this.expectsSuccessor = true;
  }

  hostLost(): void {
    if (performance.now() - (this.connectedAt ?? 0) > STABLE_MS) this.delay = FIRST_DELAY_MS;
    this.connectedAt = undefined;
    this.schedule(this.expectsSuccessor ? SUCCESSOR_MS : this.delay);
    this.expectsSuccessor = false;
  }

  private schedule(delay: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(async () => {
      this.delay = Math.min(this.delay * 2, MAX_DELAY_MS);
      await this.startHost().catch((error) => this.log(messageOf(error)));
      if (this.connectedAt === undefined) this.schedule(this.delay);
    }, delay).unref();
  }
}
