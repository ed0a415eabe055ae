import { userInfo } from 'node:os';

/** Quotes text as one word for a POSIX shell. */
export function shellWord(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

export function userShell(environment: NodeJS.ProcessEnv): string {
  return environment.SHELL || userInfo().shell || '/bin/sh';
}
