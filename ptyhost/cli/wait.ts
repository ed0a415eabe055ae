import { type Command, InvalidArgumentError, Option } from 'commander';
import { HoldfastError } from '../protocol/errors';
import type { Ending } from '../protocol/terminal';
import { type JsonOption, locate, print, terminalVerb } from './verb';

/** The longest that a timer can run. */
const MAX_TIMEOUT_SECONDS = 2_147_483;

interface Options extends JsonOption {
  exit?: boolean;
  text?: string;
  timeout?: number;
}

/** A process that was lost has no code, and did not succeed. */
export const exitCodeOf = ({ exitCode }: Ending) => exitCode ?? 1;

function parseSeconds(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds;
  throw new InvalidArgumentError(`Give a number of seconds above 0, up to ${MAX_TIMEOUT_SECONDS}.`);
}

async function wait(reference: string, options: Options): Promise<void> {
  const { id: terminal, link } = await locate(reference);
  if (options.text !== undefined) {
    print(options, await link.request('terminal/waitForText', { terminal, pattern: options.text }));
    return;
  }
  const ending = await link.request('terminal/waitForExit', { terminal });
  if (ending.exitCode === null) {
    throw new HoldfastError(
      'NotRunning',
      `The terminal ${terminal} has no exit code: it was ${ending.reason}.`,
    );
  }
  print(options, ending);
  process.exitCode = ending.exitCode;
}

export function addWait(program: Command): void {
  terminalVerb(program, 'wait', 'block until something happens in a terminal')
    .addOption(new Option('--exit', 'until the program ends; exits with its code').conflicts('text'))
    .option('--text <regex>', 'until the text is on the screen')
    .option('--timeout <seconds>', 'give up, and exit with 124', parseSeconds)
    .action((reference: string, options: Options, command: Command) => {
      const { exit, text, timeout } = options;
      if (!exit && text === undefined) command.error('error: say what to wait for, with --exit or --text');
      return new Promise<void>((resolve, reject) => {
        const giveUp = () =>
          reject(new HoldfastError('TimedOut', `Gave up after waiting ${timeout} seconds.`));
        if (timeout) setTimeout(giveUp, timeout * 1000);
        wait(reference, options).then(resolve, reject);
      });
    });
}
