import { writeSync } from 'node:fs';
import { hasCode } from '../system/files';

/** Past this, senders wait for the program to read. */
const MAX_QUEUED_BYTES = 16 * 1024 * 1024;
/** Smaller pieces are joined, so that the queue stays short. */
const JOINED_BYTES = 2048;
/** Far more senders than can have a message in flight when a host dies. */
const MAX_SENDERS = 1024;
/** Node cannot wait for a pty to take more, so a full one is tried again: at once, then ever more slowly. */
const EAGER_RETRIES = 20;
const MAX_RETRY_MS = 50;

/** Writes input to a pty, each numbered message once, without blocking or spinning. */
export class InputQueue {
  private queue: Buffer[] = [];
  private queuedBytes = 0;
  private waiting: (() => void)[] = [];
  private retries = 0;
  private open = true;
  private readonly lastSequences = new Map<string, number>();

  constructor(private readonly master: number) {}

  add(sender: string, sequence: number, bytes: Buffer, onAccepted: () => void): void {
    this.waiting.push(onAccepted);
    if (this.open && this.isNew(sender, sequence) && bytes.length > 0) {
      this.queuedBytes += bytes.length;
      this.enqueue(bytes);
    }
    this.accept();
  }

  close(): void {
    this.open = false;
    this.queue = [];
    this.queuedBytes = 0;
    this.accept();
  }

  private enqueue(bytes: Buffer): void {
    const last = this.queue.at(-1);
    if (last && last.length + bytes.length <= JOINED_BYTES)
      this.queue[this.queue.length - 1] = Buffer.concat([last, bytes]);
    else if (this.queue.push(bytes) === 1) this.write();
  }

  private isNew(sender: string, sequence: number): boolean {
    if (sequence <= (this.lastSequences.get(sender) ?? 0)) return false;
    this.lastSequences.delete(sender);
    this.lastSequences.set(sender, sequence);
    const [oldest = sender] = this.lastSequences.keys();
    if (this.lastSequences.size > MAX_SENDERS) this.lastSequences.delete(oldest);
    return true;
  }

  private accept(): void {
    if (this.queuedBytes <= MAX_QUEUED_BYTES) for (const onAccepted of this.waiting.splice(0)) onAccepted();
  }

  private write(): void {
    try {
      for (let bytes = this.queue[0]; bytes; bytes = this.queue[0]) {
        const written = writeSync(this.master, bytes);
        this.retries = 0;
        this.queuedBytes -= written;
        if (written === bytes.length) this.queue.shift();
        else this.queue[0] = bytes.subarray(written);
      }
    } catch (error) {
      if (hasCode(error, 'EAGAIN')) this.retry();
      else this.close();
    }
    this.accept();
  }

  private retry(): void {
    const delay = ++this.retries - EAGER_RETRIES;
    if (delay <= 0) setImmediate(() => this.write());
    else setTimeout(() => this.write(), Math.min(delay, MAX_RETRY_MS));
  }
}
