import { readSync } from 'node:fs';
import type { ConnectOpts, SocketConstructorOpts } from 'node:net';
import { ReadStream } from 'node:tty';
import { unless } from '../system/files';
import { SHARE } from './right-of-way';

/** A pty yields 4 KB a read. Passing each on by itself would cost more than the reading does. */
const BATCH_BYTES = 128 * 1024;
const BATCH_MS = 2;
/** A shorter read is an echo or a prompt, which must not wait. */
const BULK_READ_BYTES = 512;
/** More than a pty buffers, so a background job that prints on cannot hold back its shell's exit. */
const MAX_DRAIN_BYTES = 1024 * 1024;

/** Shared by every pty: what is read is copied out before the next read. */
const scratch = Buffer.allocUnsafeSlow(64 * 1024);

/** Reads a pty master, passing small output on at once and bulk output in batches. Owns the descriptor. */
export class OutputReader {
  private readonly stream: ReadStream;
  private batch: Buffer | undefined;
  private batched = 0;
  private timer: NodeJS.Timeout | undefined;
  private isHeld = false;
  /** What has been read since the last wait, while another terminal has the right of way. */
  private shared = 0;

  constructor(
    private readonly master: number,
    private readonly onOutput: (bytes: Buffer) => void,
    onClosed: () => void,
    private readonly mustYield: () => boolean,
  ) {
    const options: SocketConstructorOpts & ConnectOpts = {
      onread: { buffer: scratch, callback: (length) => this.read(length) },
    };
    this.stream = new ReadStream(master, options);
    // macOS revokes the pty when its session ends, which reads as an error or as the end.
    this.stream.on('error', onClosed).on('end', onClosed).resume();
  }

  get isOpen(): boolean {
    return !this.stream.destroyed;
  }

  set paused(paused: boolean) {
    this.isHeld = paused;
    if (paused || this.shared >= SHARE.bytes) this.stream.pause();
    else this.stream.resume();
  }

  flush(): void {
    clearTimeout(this.timer);
    const { batch, batched } = this;
    this.batch = undefined;
    this.batched = 0;
    if (!batch) return;
    // The journal would otherwise keep a whole batch alive for a few lines.
    const bytes = batch.subarray(0, batched);
    this.onOutput(batched < BATCH_BYTES / 2 ? Buffer.from(bytes) : bytes);
  }

  /** Passes on all that the pty still holds, even while paused, and closes it. */
  drainAndClose(): void {
    for (let drained = 0; this.isOpen && drained < MAX_DRAIN_BYTES; ) {
      const length = unless(['EAGAIN', 'EIO'], () => readSync(this.master, scratch));
      if (!length) break;
      this.take(length);
      drained += length;
    }
    this.flush();
    this.stream.destroy();
  }

  private read(length: number): boolean {
    this.take(length);
    if (!this.mustYield()) return true;
    this.shared += length;
    if (this.shared < SHARE.bytes) return true;
    this.stream.pause();
    this.flush();
    setTimeout(() => {
      this.shared = 0;
      this.paused = this.isHeld;
    }, SHARE.everyMs);
    return true;
  }

  private take(length: number): void {
    if (this.batched + length > BATCH_BYTES) this.flush();
    if (!this.batch && length < BULK_READ_BYTES) {
      this.onOutput(Buffer.from(scratch.subarray(0, length)));
      return;
    }
    if (!this.batch) {
      this.batch = Buffer.allocUnsafeSlow(BATCH_BYTES);
      this.timer = setTimeout(() => this.flush(), BATCH_MS);
    }
    this.batched += scratch.copy(this.batch, this.batched, 0, length);
  }
}
