import { HoldfastError } from '../protocol/errors';
import { plainTextOf } from './last-screen';
import { PassingLines } from './passing-lines';
import { compilePattern, withinTimeLimit } from './patterns';
import type { Terminal } from './terminal';

const CHECK_MS = 20;
/** Output that has scrolled by is searched as well, in pieces of this size. */
const PIECE_CHARACTERS = 256 * 1024;

/** Resolves with the first match on the screen, now or later, or in output that only passed over it. */
export function waitForText(terminal: Terminal, source: string, signal: AbortSignal): Promise<string> {
  const pattern = compilePattern(source, 'm');
  const passed = new PassingLines();
  let timer: NodeJS.Timeout | undefined;

  return new Promise<string>((resolve, reject) => {
    const stop = () => {
      clearTimeout(timer);
      terminal.events.off('output', onOutput).off('ended', check);
      signal.removeEventListener('abort', stop);
    };
    const search = (text: string) => withinTimeLimit(() => pattern.exec(text)?.[0]);
    const searchPassed = () => {
      const lines = passed.take();
      return lines ? search(lines.slice(0, -1)) : undefined;
    };
    const settle = (find: () => string | undefined) => {
      try {
        const match = find();
        if (match === undefined) return;
        resolve(match);
      } catch (error) {
        reject(error);
      }
      stop();
    };
    function check() {
      timer = undefined;
      settle(() => {
        const match = searchPassed() ?? search(plainTextOf(terminal, {}));
        if (match !== undefined || terminal.isRunning) return match;
        throw new HoldfastError('NotRunning', `The terminal ${terminal.id} ended before the text appeared.`);
      });
    }
    function onOutput(bytes: Buffer) {
      passed.add(bytes);
      timer ??= setTimeout(check, CHECK_MS);
      if (passed.length > PIECE_CHARACTERS) settle(searchPassed);
    }
    terminal.events.on('output', onOutput).on('ended', check);
    signal.addEventListener('abort', stop);
    check();
  });
}
