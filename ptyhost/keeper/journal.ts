import type { JournalPoint } from '../protocol/keeper';
import type { Size } from '../protocol/terminal';

/** Twice what a host lets pass between checkpoints, so only a missing host fills it. */
const MAX_JOURNAL_BYTES = 16 * 1024 * 1024;
/** What an entry costs in memory, however few bytes it holds. */
const ENTRY_BYTES = 128;

export type JournalEntry = Buffer | Size;

const weightOf = (entry: JournalEntry) => ENTRY_BYTES + (Buffer.isBuffer(entry) ? entry.length : 0);

/** All that a new host needs to rebuild one screen: a checkpoint, and what has happened since. */
export class Journal {
  checkpoint: Buffer | undefined;
  start: JournalPoint;
  readonly entries: JournalEntry[] = [];
  /** Bytes of output ever added. */
  offset = 0;
  private weight = 0;

  constructor(size: Size) {
    this.start = { entries: 0, offset: 0, size };
  }

  get isFull(): boolean {
    return this.weight >= MAX_JOURNAL_BYTES;
  }

  add(entry: JournalEntry): void {
    this.entries.push(entry);
    this.weight += weightOf(entry);
    if (Buffer.isBuffer(entry)) this.offset += entry.length;
  }

  advance(point: JournalPoint, checkpoint: Buffer): void {
    for (const entry of this.entries.splice(0, point.entries - this.start.entries)) {
      this.weight -= weightOf(entry);
    }
    this.start = point;
    this.checkpoint = checkpoint;
  }
}
