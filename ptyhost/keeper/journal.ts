import type { JournalPoint } from '../protocol/keeper';
import type { Size } from '../protocol/terminal';

/** Twice what a host lets pass between checkpoints, so only a missing host fills it. */
const MAX_JOURNAL_BYTES = 16 * 1024 * 1024;
/** Smaller output is gathered, since an entry costs more than a line does, to keep and to replay. */
const GATHERED_BYTES = 16 * 1024;
const NO_ROOM = Buffer.alloc(0);

export type JournalEntry = Buffer | Size;

/** All that a new host needs to rebuild one screen: a checkpoint, and what has happened since. */
export class Journal {
  checkpoint: Buffer | undefined;
  start: JournalPoint;
  /** Bytes of output ever added. */
  offset = 0;
  private readonly sealed: JournalEntry[] = [];
  /** What is left of the buffer in which output is gathered. So many bytes at its start are the last entry. */
  private room: Buffer = NO_ROOM;
  private gathered = 0;

  constructor(size: Size) {
    this.start = { resizes: 0, offset: 0, size };
  }

  get isFull(): boolean {
    return this.offset - this.start.offset >= MAX_JOURNAL_BYTES;
  }

  get entries(): readonly JournalEntry[] {
    this.seal();
    return this.sealed;
  }

  add(entry: JournalEntry): void {
    if (Buffer.isBuffer(entry)) this.offset += entry.length;
    if (Buffer.isBuffer(entry) && entry.length < GATHERED_BYTES) {
      this.gather(entry);
    } else {
      this.seal();
      this.sealed.push(entry);
    }
  }

  /** What is added next starts a new entry. */
  seal(): void {
    if (this.gathered === 0) return;
    this.sealed.push(this.room.subarray(0, this.gathered));
    this.room = this.room.subarray(this.gathered);
    this.gathered = 0;
  }

  advance(point: JournalPoint, checkpoint: Buffer): void {
    let bytes = point.offset - this.start.offset;
    let resizes = point.resizes - this.start.resizes;
    let passed = 0;
    for (const entry of this.entries) {
      if (Buffer.isBuffer(entry) ? entry.length > bytes : resizes === 0) break;
      if (Buffer.isBuffer(entry)) bytes -= entry.length;
      else resizes--;
      passed++;
    }
    this.sealed.splice(0, passed);
    const [first] = this.sealed;
    if (Buffer.isBuffer(first)) this.sealed[0] = first.subarray(bytes);
    if (!first) this.room = NO_ROOM;
    this.start = point;
    this.checkpoint = checkpoint;
  }

  private gather(bytes: Buffer): void {
    if (this.gathered + bytes.length > this.room.length) {
      this.seal();
      this.room = Buffer.allocUnsafeSlow(GATHERED_BYTES);
    }
    this.gathered += bytes.copy(this.room, this.gathered);
  }
}
