// Turns a caller's wish into exactly what the keeper starts.
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import which from 'which';
import { HoldfastError } from '../../protocol/errors';
import type { Environment } from '../../protocol/terminal';
import { hasCode } from '../../system/files';
import type { TerminalRecord } from '../storage/record';

/** How a terminal's next process starts. */
export interface Launch
  extends Pick<TerminalRecord, 'program' | 'cwd' | 'size'>,
    Partial<Pick<TerminalRecord, 'interrupted' | 'agent'>> {
  environment: Environment;
  /** Shown above the process's own output. */
  preface?: string;
  /** Runs before `program` does. It may hold a prompt, and is never stored. */
  agentArgv?: string[];
  /** What the keeper starts, if that is not `program` as it stands. */
  first?: { file: string; args: string[] };
}

/** What `execvp` searches when there is no PATH. */
export const DEFAULT_PATH = '/usr/bin:/bin';

/** These say what the caller runs inside, which is not true of the new terminal. Settings are not among them. */
const MARKERS = new Set([
  'ELECTRON_RUN_AS_NODE',
  ...['TMUX', 'TMUX_PANE', 'STY', 'WINDOW', 'ZELLIJ', 'ZELLIJ_SESSION_NAME', 'ZELLIJ_PANE_ID'],
  ...['WINDOWID', 'TERMCAP', 'COLUMNS', 'LINES'],
  ...['CLAUDECODE', 'CLAUDE_CODE_CHILD_SESSION', 'CLAUDE_CODE_ENTRYPOINT', 'CLAUDE_CODE_SESSION_ID'],
  ...[
    'CLAUDE_CODE_SESSION_ATTENDED',
    'CLAUDE_PID',
    'CODEX_THREAD_ID',
    'CODEX_SANDBOX',
    'GEMINI_CLI',
    'OPENCODE',
  ],
]);
const TAB_VARIABLE = /^HOLDFAST_TAB_/;

export function withoutMarkers(caller: Environment): Environment {
  return Object.fromEntries(
    Object.entries(caller).filter(([name]) => !MARKERS.has(name) && !TAB_VARIABLE.test(name)),
  );
}

export function terminalEnvironment(
  caller: Environment,
  own: { id: string; cwd: string; bin: string },
): Environment {
  const path = (caller.PATH ?? DEFAULT_PATH).split(delimiter).filter((entry) => entry !== own.bin);
  return {
    COLORTERM: 'truecolor',
    ...withoutMarkers(caller),
    TERM: 'xterm-256color',
    PWD: own.cwd,
    PATH: [own.bin, ...path].join(delimiter),
    HOLDFAST_TERMINAL: own.id,
  };
}

export function checkFolder(cwd: string): void {
  const refuse = (cause: string) =>
    new HoldfastError('FolderMissing', `The folder ${cwd} ${cause}. Choose another.`);
  try {
    if (!statSync(cwd).isDirectory()) throw refuse('is a file');
    accessSync(cwd, constants.X_OK);
  } catch (error) {
    if (error instanceof HoldfastError) throw error;
    throw refuse(hasCode(error, 'EACCES') ? 'may not be entered' : 'does not exist');
  }
}

/** After the fork, a missing program could only be told by text on the screen. */
export function checkProgram(file: string, cwd: string, { PATH = DEFAULT_PATH }: Environment): void {
  const path = PATH.split(delimiter).map((entry) => resolve(cwd, entry));
  const isPath = file.includes('/');
  if (which.sync(isPath ? resolve(cwd, file) : file, { path: path.join(delimiter), nothrow: true })) return;
  const cause = isPath ? 'does not exist or is not executable' : 'is not on PATH';
  throw new HoldfastError(
    'ProgramMissing',
    `The program ${file} ${cause}. Install it, or give its full path.`,
  );
}
