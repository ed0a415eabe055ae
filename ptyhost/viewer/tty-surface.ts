import { spawnSync } from 'node:child_process';
import { write, writeSync } from 'node:fs';
import { MAX_COLUMNS, MAX_ROWS, MIN_COLUMNS } from '../protocol/limits';
import type { Size } from '../protocol/terminal';
import { hasCode } from '../system/files';
import type { Surface } from './viewer';

const STDOUT = 1;
/** An echo is written at once. More goes through the thread pool, so that a full tty does not block Ctrl-C. */
const DIRECT_BYTES = 512;
const FULL_RETRY_MS = 2;
/** For a tty that reports no size, as a serial line does. */
const USUAL_SIZE: Size = { columns: 80, rows: 24 };

export function ttySize(): Size {
  const { columns, rows } = process.stdout;
  if (!columns || !rows) return USUAL_SIZE;
  return { columns: Math.min(Math.max(columns, MIN_COLUMNS), MAX_COLUMNS), rows: Math.min(rows, MAX_ROWS) };
}

/** This process's own tty, as a transparent pipe. */
export class TtySurface implements Surface {
  private readonly queue: { bytes: Buffer; shown: () => void }[] = [];
  /** It takes some milliseconds, in which the host can already work on the first paint. */
  private pendingStty: NodeJS.Immediate | undefined = setImmediate(() => this.passLineFeeds());

  /** `onLost` is called when the tty has hung up. */
  constructor(private readonly onLost: () => void) {
    process.stdin.setRawMode(true);
  }

  get size(): Size {
    return ttySize();
  }

  show(bytes: Buffer, shown: () => void): void {
    this.passLineFeeds();
    if (this.queue.push({ bytes, shown }) === 1) this.writeNext();
  }

  holdInput(held: boolean): void {
    if (held) process.stdin.pause();
    else process.stdin.resume();
  }

  release(): void {
    this.pendingStty = undefined;
    process.stdin.pause().setRawMode(false);
  }

  /** Node's raw mode still turns LF into CRLF. Leaving raw mode restores this too. */
  private passLineFeeds(): void {
    if (this.pendingStty) spawnSync('/bin/stty', ['-opost'], { stdio: ['inherit', 'ignore', 'ignore'] });
    this.pendingStty = undefined;
  }

  private writeNext(): void {
    const [next] = this.queue;
    if (!next) return;
    const wrote = (error: unknown, count: number) => {
      if (hasCode(error, 'EAGAIN')) return void setTimeout(() => this.writeNext(), FULL_RETRY_MS);
      if (error) return this.onLost();
      next.bytes = next.bytes.subarray(count);
      if (next.bytes.length === 0) this.queue.shift();
      this.writeNext();
      if (next.bytes.length === 0) next.shown();
    };
    if (next.bytes.length > DIRECT_BYTES) {
      write(STDOUT, next.bytes, wrote);
      return;
    }
    let count = 0;
    try {
      count = writeSync(STDOUT, next.bytes);
    } catch (error) {
      wrote(error, 0);
      return;
    }
    wrote(null, count);
  }
}
