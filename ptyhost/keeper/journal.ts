import type { JournalPoint } from '../protocol/keeper';
import type { Size } from '../protocol/terminal';

/** Twice what a host lets pass between checkpoints, so only a missing host fills it. */
const MAX_JOURNAL_BYTES = 16 * 1024 * 1024;
/** Smaller output is gathered, since an entry costs more than a line does, to keep and to replay. */
const GATHERED_BYTES = 16 * 1024;

export type JournalEntry = Buffer | Size;

/** All that a new host needs to rebuild one screen: a checkpoint, and what has happened since. */
export class Journal {
  checkpoint: Buffer | undefined;
  start: JournalPoint;
  /** Bytes of output ever added. */
  offset = 0;
  private readonly sealed: JournalEntry[] = [];
  private gathered: { buffer: Buffer; length: number } | undefined;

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
    if (this.gathered) this.sealed.push(this.gathered.buffer.subarray(0, this.gathered.length));
    this.gathered = undefined;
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
    this.start = point;
    this.checkpoint = checkpoint;
  }

  private gather(bytes: Buffer): void {
    if ((this.gathered?.length ?? 0) + bytes.length > GATHERED_BYTES) this.seal();
    this.gathered ??= { buffer: Buffer.allocUnsafeSlow(GATHERED_BYTES), length: 0 };
    this.gathered.length += bytes.copy(this.gathered.buffer, this.gathered.length);
  }
}
