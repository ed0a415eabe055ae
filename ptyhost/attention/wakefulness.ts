import { isOnBattery, leaseWakefulness } from '../system/desktop';

const RENEW_MS = 60_000;
const LEASE_SECONDS = 90;

/** Holds off idle sleep while it is wanted and the machine is on mains power. */
export class Wakefulness {
  private timer: NodeJS.Timeout | undefined;
  private lease: { release(): void } | undefined;

  set wanted(wanted: boolean) {
    if (wanted === (this.timer !== undefined)) return;
    clearInterval(this.timer);
    this.timer = wanted ? setInterval(() => void this.renew(), RENEW_MS).unref() : undefined;
    if (wanted) void this.renew();
    else this.hold(undefined);
  }

  private async renew(): Promise<void> {
    const onBattery = await isOnBattery();
    this.hold(this.timer && !onBattery ? leaseWakefulness(LEASE_SECONDS) : undefined);
  }

  private hold(lease: typeof this.lease): void {
    this.lease?.release();
    this.lease = lease;
  }
}
