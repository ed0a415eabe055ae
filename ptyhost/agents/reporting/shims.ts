// An agent that can only be told through its arguments is started through a shim. The shim's folder is on PATH,
// but rc files put their own in front. So the shell also gets a function of that name, which comes before PATH.
import { basename, dirname } from 'node:path';
import type { Environment, Program } from '../../protocol/terminal';
import { commandLine, shellWord } from '../../system/shell';
import type { Manifest } from '../manifest';

export function shimScript(path: string, { program, headless, inject }: Manifest): string {
  return `#!/bin/sh
set -f
IFS=: rest=
for entry in $PATH; do [ "$entry" = ${shellWord(dirname(path))} ] || rest=\${rest:+$rest:}$entry; done
PATH=$rest
case $1 in
  ${[...headless, '--help'].join('|')}) ;;
  *) [ -t 0 ] && [ -t 1 ] && set -- ${commandLine(inject?.args ?? [])} "$@" ;;
esac
exec ${program} "$@"
`;
}

/** Holdfast's files may be deleted under a shell that lives on. */
function functionBody(shim: string): string {
  return `{ if [ -x ${shellWord(shim)} ]; then ${shellWord(shim)} "$@"; else command ${basename(shim)} "$@"; fi; }`;
}

/** zsh reads this in place of the user's `.zshenv`, and every later file from where it would have. */
export const ZSH_STARTUP = `if (( \${+HOLDFAST_ZDOTDIR} )); then ZDOTDIR=$HOLDFAST_ZDOTDIR; else unset ZDOTDIR; fi
eval "$HOLDFAST_FUNCTIONS"
unset HOLDFAST_ZDOTDIR HOLDFAST_FUNCTIONS
if [[ -r \${ZDOTDIR:-$HOME}/.zshenv ]]; then source "\${ZDOTDIR:-$HOME}/.zshenv"; fi
`;

/** What makes a shell define those functions. Other shells rely on PATH. */
export function shellFunctions(
  { kind, file }: Program,
  shims: string[],
  { ZDOTDIR }: Environment,
  zshFolder: string,
): { variables: Environment; args: string[] } {
  const shell = kind === 'shell' && shims.length > 0 ? basename(file) : undefined;
  const variables: Environment = {};
  const args: string[] = [];
  if (shell === 'bash') {
    for (const shim of shims) variables[`BASH_FUNC_${basename(shim)}%%`] = `() ${functionBody(shim)}`;
  } else if (shell === 'zsh') {
    const functions = shims.map((shim) => `function ${basename(shim)} ${functionBody(shim)}`).join('\n');
    Object.assign(
      variables,
      { ZDOTDIR: zshFolder, HOLDFAST_FUNCTIONS: functions },
      ZDOTDIR && { HOLDFAST_ZDOTDIR: ZDOTDIR },
    );
  } else if (shell === 'fish') {
    for (const shim of shims) {
      const [name, path] = [basename(shim), `'${shim.replace(/['\\]/g, '\\$&')}'`];
      const body = `if test -x ${path}; ${path} $argv; else; command ${name} $argv; end`;
      args.push('--init-command', `functions --query ${name}; or function ${name}; ${body}; end`);
    }
  }
  return { variables, args };
}
