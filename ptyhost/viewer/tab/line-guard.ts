/** Extensions wait up to five seconds for shell integration before they send their line. */
const GUARD_MS = 7000;
const WHOLE_LINE = /^[^\x1b\r\n]{3,}[\r\n]/;
const KEYSTROKE = /^\P{Cc}$/u;

/**
 * A filter for input. Some extensions type a line into every new tab, to activate a virtual environment, say.
 * That is meant for a fresh shell, not for the agent that a reopened tab shows. So whole lines are dropped for
 * a moment, or until a person types. Keystrokes and bracketed pastes always pass.
 */
export function guardAgainstLines(): (chunk: Buffer) => Buffer {
  let until = performance.now() + GUARD_MS;
  return (chunk) => {
    if (performance.now() >= until) return chunk;
    const text = chunk.toString();
    if (KEYSTROKE.test(text) || text.includes('\x1b[200~')) until = 0;
    return until && WHOLE_LINE.test(text) ? Buffer.alloc(0) : chunk;
  };
}
