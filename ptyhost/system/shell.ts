import { userInfo } from 'node:os';

/** Quotes text as one word for a POSIX shell. */
export function shellWord(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Arguments as a person would type them, quoted only where they must be. */
export function commandLine(argv: string[]): string {
  return argv.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : shellWord(word))).join(' ');
}

export function userShell(environment: NodeJS.ProcessEnv): string {
  return environment.SHELL || userInfo().shell || '/bin/sh';
}
