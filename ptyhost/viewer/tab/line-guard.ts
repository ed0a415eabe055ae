/** Extensions wait up to five seconds for shell integration before they send their line. */
const GUARD_MS = 7000;
/** From a first line too long to be a key, to the last line end before any escape sequence. */
const WHOLE_LINES = /^[^\x1b\r\n]{3,}[\r\n](?:[^\x1b]*[\r\n])?/;
/** A slow link delivers several keys in one read. */
const KEYSTROKES = /^[^\x00-\x1f\x7f]+$/;
const PASTE_START = '\x1b[200~';

/**
 * A filter for input. Some extensions type a line into every new tab, to activate a virtual environment, say.
 * That is meant for a fresh shell, not for the agent that a reopened tab shows. So whole lines are dropped for
 * a moment, or until a person types. Keystrokes and bracketed pastes always pass.
 */
export function guardAgainstLines(): (chunk: Buffer) => Buffer {
  let until = performance.now() + GUARD_MS;
  return (chunk) => {
    if (performance.now() >= until) return chunk;
    const rest = chunk.toString('latin1').replace(WHOLE_LINES, '');
    if (KEYSTROKES.test(rest) || rest.includes(PASTE_START)) until = 0;
    return Buffer.from(rest, 'latin1');
  };
}
