/** A piece of background work. Each call does a few milliseconds of it, and returns true when it is done. */
export type Chore = () => boolean;

const chores: Chore[] = [];

/** Runs one step of one chore in each turn of the event loop, so that keystrokes get through between them. */
export function inBackground(chore: Chore): void {
  if (chores.push(chore) === 1) setImmediate(step);
}

function step(): void {
  let done = true;
  try {
    done = chores[0]?.() ?? true;
  } finally {
    if (done) chores.shift();
    if (chores.length > 0) setImmediate(step);
  }
}
