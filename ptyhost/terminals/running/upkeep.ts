import type { JournalPoint } from '../../protocol/keeper';
import { collectWhenQuiet } from '../../system/memory';
import { inBackground } from './chores';
import type { Display } from './display';

/** This bounds the keeper's memory, and the time that a new host takes to replay. */
const CHECKPOINT_BYTES = 8 * 1024 * 1024;
/** A busy screen is checkpointed at this pace, and one that was quiet for this long is parked. */
const UPKEEP_MS = 3000;

export interface Upkept {
  sendCheckpoint(point: JournalPoint, screen: Buffer): void;
  screenChanged(): void;
  parked(): void;
}

/** Checkpoints a screen while it changes, and parks it once it is quiet. A parked screen has no timer. */
export class Upkeep {
  /** What the keeper has. A parked screen makes a much smaller checkpoint than a live one. */
  private kept: 'stale' | 'live' | 'parked' = 'parked';
  private keptAt: JournalPoint;
  private isUnreported = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly display: Display,
    private readonly owner: Upkept,
  ) {
    this.keptAt = display.point;
  }

  /** The keeper's checkpoint is at this point. */
  resumeFrom(point: JournalPoint): void {
    this.keptAt = point;
  }

  changed(): void {
    this.isUnreported = true;
    if (this.display.point.offset - this.keptAt.offset >= CHECKPOINT_BYTES) this.checkpoint();
    this.kept = 'stale';
    this.schedule();
  }

  /** To be called after any use of the screen, which may have woken its emulator. */
  schedule(): void {
    this.timer ??= setTimeout(() => inBackground(() => this.step()), UPKEEP_MS).unref();
  }

  /** Tells the owner now, if the screen has changed since it last heard. */
  report(): void {
    if (this.isUnreported) this.owner.screenChanged();
    this.isUnreported = false;
  }

  checkpoint(): void {
    this.keptAt = this.display.point;
    this.owner.sendCheckpoint(
      this.keptAt,
      this.display.use((screen) => screen.checkpoint()),
    );
  }

  private step(): boolean {
    this.report();
    const isBusy = this.kept === 'stale';
    if (!isBusy && !this.display.use((screen) => screen.park())) return false;
    this.timer = undefined;
    if (this.kept !== 'parked') this.checkpoint();
    this.kept = isBusy ? 'live' : 'parked';
    if (isBusy) this.schedule();
    else this.owner.parked();
    collectWhenQuiet();
    return true;
  }
}
