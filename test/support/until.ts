import { setTimeout as delay } from 'node:timers/promises';

/** Resolves with the first truthy result. For states that announce themselves with no event, such as a death. */
export async function until(what, check, timeoutMs = 30_000) {
  for (const deadline = Date.now() + timeoutMs; ; await delay(20)) {
    const result = await check();
    if (result) return result;
    if (Date.now() > deadline) throw new Error(`Timed out waiting until ${what}`);
  }
}
