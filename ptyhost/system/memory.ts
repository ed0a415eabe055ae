import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const QUIET_MS = 2000;
/** Less than this is not worth a pause. */
const WORTHWHILE_BYTES = 2 * 1024 * 1024;

let timer: NodeJS.Timeout | undefined;
let collect: (() => void) | undefined;
let usedAfterLast = 0;

/**
 * V8 collects garbage only as a program allocates, so a daemon that falls quiet after a flood would keep it all.
 * Call this after letting go of a lot: once the calls stop, the garbage is collected.
 */
export function collectWhenQuiet(): void {
  timer ??= setTimeout(collectIfWorthwhile, QUIET_MS).unref();
  timer.refresh();
}

/** A collection takes tens of milliseconds, so it waits until nobody types. */
export function postponeCollection(): void {
  timer?.refresh();
}

function used(): number {
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

function collectIfWorthwhile(): void {
  timer = undefined;
  if (Math.abs(used() - usedAfterLast) < WORTHWHILE_BYTES) return;
  if (!collect) {
    setFlagsFromString('--expose-gc');
    collect = runInNewContext('gc') as () => void;
  }
  collect();
  // V8 compacts only the pages that an earlier collection has found sparse.
  setImmediate(collect);
  usedAfterLast = used();
}
