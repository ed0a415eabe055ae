import { MAX_INPUT_BYTES } from '../protocol/limits';
import { randomToken } from '../wire/proof';
import type { Link } from './link';

/** Returns a function that types into a terminal exactly once, even if the host dies. Await each call. */
export function typist(link: Link, terminal: string): (bytes: Buffer) => Promise<void> {
  const sender = randomToken();
  let sequence = 0;
  return async (bytes) => {
    for (let start = 0; start < bytes.length; start += MAX_INPUT_BYTES) {
      const data = bytes.toString('base64', start, start + MAX_INPUT_BYTES);
      await link.request('terminal/input', { terminal, sender, sequence: ++sequence, data });
    }
  };
}
