import { guardAgainstLines } from './line-guard';

export type Key =
  | { kind: 'enter' | 'pause' }
  | { kind: 'text'; bytes: Buffer }
  /** Nobody is there any more. */
  | { kind: 'hangUp' };

const WHEEL = /^\x1b\[<6[45];/;
const PASTE = /^\x1b\[200~/;
/** Esc, Ctrl-C, and the keys that scroll: arrows and pages. */
const PAUSING = /^(\x1b|\x03|\x1b(\[|O)[AB]|\x1b\[[56]~)$/;
const HANG_UP_SIGNALS = ['SIGHUP', 'SIGTERM'] as const;

/** Undefined for what is not the user's choice: clicks, focus reports and answers to queries. */
function keyOf(bytes: Buffer): Key | undefined {
  const text = bytes.toString();
  if (text === '\r' || text === '\n') return { kind: 'enter' };
  if (WHEEL.test(text) || PAUSING.test(text)) return { kind: 'pause' };
  return PASTE.test(text) || /^\P{Cc}/u.test(text) ? { kind: 'text', bytes } : undefined;
}

/** The keyboard of a tab that has no process to type to. */
export class Keys {
  private readonly queue: Key[] = [];
  private readonly guard = guardAgainstLines();
  private wake = (): void => undefined;

  constructor() {
    process.stdin
      .setRawMode(true)
      .on('data', this.onData)
      .on('end', this.onHangUp)
      .on('error', this.onHangUp);
    for (const signal of HANG_UP_SIGNALS) process.on(signal, this.onHangUp);
  }

  /** Undefined once `until` has aborted. */
  async next(until: AbortSignal): Promise<Key | undefined> {
    if (this.queue.length === 0 && !until.aborted) {
      process.stdin.resume();
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        until.addEventListener('abort', this.wake, { once: true });
      });
    }
    return this.queue.shift();
  }

  /** Leaves what is typed from now on to the next reader, after `typed`. */
  release(typed?: Buffer): void {
    process.stdin.pause().off('data', this.onData).off('end', this.onHangUp);
    for (const signal of HANG_UP_SIGNALS) process.off(signal, this.onHangUp);
    if (typed) process.stdin.unshift(typed);
  }

  private readonly onData = (chunk: Buffer) => {
    const key = keyOf(this.guard(chunk));
    if (!key) return;
    // What follows the first letter is for the shell that it starts.
    if (key.kind === 'text') process.stdin.pause();
    this.push(key);
  };

  private readonly onHangUp = () => this.push({ kind: 'hangUp' });

  private push(key: Key): void {
    this.queue.push(key);
    this.wake();
  }
}
