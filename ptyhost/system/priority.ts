import { constants, getPriority, setPriority } from 'node:os';

/** Lets keystrokes go first when every core is busy. Only Linux has a priority for each thread. */
export function lowerThreadPriority(): void {
  if (process.platform !== 'linux') return;
  setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
}
