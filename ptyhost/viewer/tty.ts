import type { Link } from '../client/link';
import { HoldfastError } from '../protocol/errors';
import type { Ending } from '../protocol/terminal';
import { RESET_MODES } from '../screen/reset';
import { DetachKey } from './detach-key';
import { TtySurface } from './tty-surface';
import { Viewer, type ViewerOptions } from './viewer';

/** For this long after a tab opens, its size is the editor laying it out, and not the user's choice. */
const TAB_SETTLING_MS = 2000;
/** How long a detach waits for the last input and output. The host or the tty may be frozen. */
const PARTING_MS = 1000;
const DETACH_SIGNALS = ['SIGHUP', 'SIGTERM', 'SIGINT'] as const;

export interface TtyOptions extends ViewerOptions {
  /** Such as `ctrl-\`. */
  detachKey?: string;
  /** Stands between the keyboard and the terminal. */
  filterInput?(bytes: Buffer): Buffer;
}

export type Parting = { kind: 'ended'; ending: Ending } | { kind: 'detached' };

function briefly(work: Promise<unknown>): Promise<unknown> {
  return Promise.race([work, new Promise((resolve) => setTimeout(resolve, PARTING_MS).unref())]);
}

/** Shows a terminal on this process's tty, and leaves the tty clean. A hang-up only ever detaches. */
export async function showOnTty(
  link: Link,
  { detachKey = 'none', filterInput, ...options }: TtyOptions,
): Promise<Parting> {
  const { stdin, stdout } = process;
  const key = DetachKey.parse(detachKey);
  if (!stdin.isTTY || !stdout.isTTY) {
    throw new HoldfastError('InvalidParams', 'Attaching needs a tty. Use holdfast read and send, or ssh -t.');
  }

  let detach = (): void => undefined;
  const detached = new Promise<Parting>((resolve) => {
    detach = () => resolve({ kind: 'detached' });
  });
  // These two stay: a tty that has hung up also fails the calls that restore it.
  stdin.on('error', detach);
  stdout.on('error', detach);
  const surface = new TtySurface(detach);
  const viewer = new Viewer(link, surface, options);
  const settledAt = performance.now() + (options.tab ? TAB_SETTLING_MS : 0);
  const onResize = () => viewer.resized(performance.now() < settledAt);
  const onInput = (input: Buffer) => {
    const keyAt = key?.findIn(input) ?? -1;
    const typed = keyAt < 0 ? input : input.subarray(0, keyAt);
    viewer.type(filterInput ? filterInput(typed) : typed);
    if (keyAt >= 0) detach();
  };
  const show = (text: string) => new Promise<void>((resolve) => surface.show(Buffer.from(text), resolve));

  stdin.on('data', onInput).on('end', detach);
  stdout.on('resize', onResize);
  for (const signal of DETACH_SIGNALS) process.on(signal, detach);
  try {
    const parting = await Promise.race([
      viewer.run().then((ending) => ({ kind: 'ended', ending }) as const),
      detached,
    ]);
    // However slow the tty is, it gets all of the last output.
    if (parting.kind === 'ended') await Promise.race([show(''), detached]);
    else await briefly(viewer.leave());
    return parting;
  } finally {
    stdin.off('data', onInput).off('end', detach);
    stdout.off('resize', onResize);
    if (viewer.hasPainted) await briefly(show(RESET_MODES));
    surface.release();
    for (const signal of DETACH_SIGNALS) process.off(signal, detach);
  }
}
