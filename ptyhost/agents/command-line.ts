// Reads an agent's command line, and writes the one that brings it back.
import { basename } from 'node:path';
import { conversationId } from '../protocol/terminal';
import type { Manifest, Template } from './manifest';

const INTERPRETER = /^(node(js)?|bun|python[\d.]*|ruby|perl|(ba|da|z)?sh)$/;

export interface Invocation {
  manifest: Manifest;
  /** The program or script, as the process table names it. */
  file: string;
  args: string[];
}

export function recognise(manifests: Manifest[], argv: string[]): Invocation | undefined {
  const isInterpreted = INTERPRETER.test(basename(argv[0] ?? ''));
  const at = isInterpreted ? argv.findIndex((word, index) => index > 0 && !word.startsWith('-')) : 0;
  const file = argv[at];
  // What follows `sh -c` is a command, and the program that it names will be a process of its own.
  if (!file || argv.slice(1, at).some((word) => /^-[a-z]*c$/.test(word))) return undefined;
  const manifest = manifests.find(
    ({ program, scripts }) => basename(file) === program || scripts.some((script) => file.endsWith(script)),
  );
  return manifest && { manifest, file, args: argv.slice(at + 1) };
}

/** The name of a flag, and the value that `--flag=value` or `-fvalue` has attached. */
function splitFlag(word: string): [name: string, value?: string] {
  const [, long, short, value] = /^(?:(--[^=]+)=|(-\w)=?(?=.))(.*)$/s.exec(word) ?? [];
  return [long ?? short ?? word, value];
}

/** Each flag that the manifest knows with its values, as they were typed, and all other words. */
function parse({ manifest, args }: Invocation) {
  const { switches, options, lists } = manifest.flags;
  const known: string[][] = [];
  const others: string[] = [];
  const rest = args.slice(0, args.includes('--') ? args.indexOf('--') : undefined);
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [name, attached] = splitFlag(word);
    const values = () =>
      rest.splice(
        0,
        [...rest, '-'].findIndex((each) => each.startsWith('-')),
      );
    if (![...switches, ...options, ...lists].includes(name)) others.push(word);
    else if (attached !== undefined || switches.includes(name)) known.push([word]);
    else known.push([word, ...(lists.includes(name) ? values() : rest.splice(0, 1))]);
  }
  return { known, others };
}

/** Whether it runs with no user in front of it, as `claude -p` and `codex login` do. */
export function isHeadless(invocation: Invocation): boolean {
  return parse(invocation).others.some(
    (word, index) =>
      (index === 0 || word.startsWith('-')) && invocation.manifest.headless.includes(splitFlag(word)[0]),
  );
}

/** The flags that carry over to a resume. A prompt never does. */
export function carriedFlags(invocation: Invocation): { flags: string[][]; bypass: string[][] } {
  const { flags, inject } = invocation.manifest;
  const injected = inject?.args.join('\0');
  const typed = parse(invocation).known.filter((words) => words.join('\0') !== injected);
  const bypasses = ([first = '', ...values]: string[]) => {
    const spelled = [...splitFlag(first), ...values].filter((word) => word !== undefined).join(' ');
    return flags.bypass.some((pattern) => pattern.test(spelled));
  };
  return { flags: typed.filter((words) => !bypasses(words)), bypass: typed.filter(bypasses) };
}

/** The conversation that the command line resumes. Some agents do not report that until the next prompt. */
export function resumedId(invocation: Invocation): string | null {
  const { resume = [], fork = [] } = invocation.manifest;
  const { others } = parse(invocation);
  const forks = fork.some(
    (word) => typeof word === 'string' && !resume.includes(word) && others.includes(word),
  );
  const [verb, placeholder] = resume;
  if (forks || typeof verb !== 'string' || placeholder !== '{id}' || !others.includes(verb)) return null;
  return conversationId.safeParse(others[others.indexOf(verb) + 1]).data ?? null;
}

/** Undefined if a value that it cannot do without is not known. */
export function fill(template: Template, values: Record<string, string | undefined>): string[] | undefined {
  const PLACEHOLDER = /\{(id|transcript|model|effort|prompt)\}/g;
  const isKnown = (word: string) => [...word.matchAll(PLACEHOLDER)].every(([, name = '']) => values[name]);
  const words = template.flatMap((part) => (typeof part === 'string' || part.every(isKnown) ? part : []));
  if (!words.every(isKnown)) return undefined;
  return words.map((word) => word.replace(PLACEHOLDER, (_, name: string) => values[name] ?? ''));
}
