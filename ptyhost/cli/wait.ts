import { type Command, InvalidArgumentError, Option } from 'commander';
import { HoldfastError } from '../protocol/errors';
import type { AgentInfo, Ending } from '../protocol/terminal';
import { type JsonOption, locate, print, terminalVerb } from './verb';

/** The longest that a timer can run. */
const MAX_TIMEOUT_SECONDS = 2_147_483;

const STATES: AgentInfo['state'][] = ['working', 'waiting', 'done', 'idle', 'error'];

interface Options extends JsonOption {
  agent?: AgentInfo['state'][];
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

function parseStates(text: string): AgentInfo['state'][] {
  const states = text.split(',') as AgentInfo['state'][];
  if (states.every((state) => STATES.includes(state))) return states;
  throw new InvalidArgumentError(`Give one of ${STATES.join(', ')}, or several with commas between them.`);
}

async function wait(reference: string, options: Options): Promise<void> {
  const { id: terminal, link } = await locate(reference);
  if (options.agent)
    return print(options, await link.request('agent/wait', { terminal, states: options.agent }));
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
    .addOption(
      new Option('--agent <state>', `until its agent is ${STATES.join(', ')}, or any of several`)
        .argParser(parseStates)
        .conflicts(['exit', 'text']),
    )
    .option('--timeout <seconds>', 'give up, and exit with 124', parseSeconds)
    .action((reference: string, options: Options, command: Command) => {
      const { exit, text, agent, timeout } = options;
      if (!exit && !agent && text === undefined)
        command.error('error: say what to wait for, with --exit, --text or --agent');
      return new Promise<void>((resolve, reject) => {
        const giveUp = () =>
          reject(new HoldfastError('TimedOut', `Gave up after waiting ${timeout} seconds.`));
        if (timeout) setTimeout(giveUp, timeout * 1000);
        wait(reference, options).then(resolve, reject);
      });
    });
}
