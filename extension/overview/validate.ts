import { MAX_PROMPT_LENGTH, MAX_RUNNING_TERMINALS } from '../../ptyhost/protocol/limits';
import type { ParamsOf, RequestName } from './messages';

type Rule = [expected: string, holds: (value: unknown) => boolean];

const isText = (value: unknown): value is string =>
  typeof value === 'string' && value.length <= MAX_PROMPT_LENGTH;
const text: Rule = ['text', isText];
const key = { key: text };

const RULES: { [Name in RequestName]: Record<keyof ParamsOf<Name>, Rule> } = {
  shown: { isShown: ['true or false', (value) => typeof value === 'boolean'] },
  preview: {
    keys: [
      `a list of at most ${MAX_RUNNING_TERMINALS} keys`,
      (value) => Array.isArray(value) && value.length <= MAX_RUNNING_TERMINALS && value.every(isText),
    ],
  },
  goTo: key,
  watch: key,
  answer: {
    ...key,
    text: [
      `one line of at most ${MAX_PROMPT_LENGTH} characters, with no tab or other control character`,
      (value) => isText(value) && !/\p{Cc}/u.test(value),
    ],
  },
  interrupt: key,
  close: key,
  newTerminal: {},
  float: {},
  history: { machine: text },
  resume: key,
  fork: key,
  goToConversation: key,
  usage: { machine: text, since: text, timeZone: text },
};

/** Throws unless this is a request that the page may make. */
export function validate(name: unknown, params: unknown): asserts name is RequestName {
  if (typeof name !== 'string' || !Object.hasOwn(RULES, name))
    throw new Error('The overview has no such request.');
  for (const [field, [expected, holds]] of Object.entries<Rule>(RULES[name as RequestName])) {
    if (!holds(Object(params)[field])) throw new Error(`The ${field} must be ${expected}.`);
  }
}
