// Agents, and their keys, are often known only to the user's rc files.
import { spawn } from 'node:child_process';
import { homedir } from 'node:os';
import type { Environment, Program } from '../../protocol/terminal';
import { unless } from '../../system/files';
import { withoutMarkers } from '../../terminals/running/launch';

const TIMEOUT_MS = 10_000;
/** A restore asks once for each of its agents. */
const REMEMBER_MS = 5000;
const MAX_OUTPUT_LENGTH = 4 * 1024 * 1024;
const PRINT = `/bin/sh -c 'printf "\\0holdfast\\0"; /usr/bin/env -0; printf "holdfast\\0"'`;
const PRINTED = /\0holdfast\0(.*)\0holdfast\0/s;
/** These describe the shell that was asked, or the way in which it was asked. */
const OF_THE_PROBE = /^(_|SHLVL|PWD|OLDPWD|ZDOTDIR|USER_ZDOTDIR|VSCODE_\w+|HOLDFAST_TERMINAL)$/;

type Shell = Omit<Program, 'kind'>;

const remembered = new Map<string, Promise<Environment>>();

/** It has no terminal and no input, so an rc file that reads a line or starts an agent holds nothing up. */
function ask({ file, args }: Shell, environment: Environment): Promise<string> {
  const isLogin = process.platform === 'darwin' || args.some((arg) => /^(-i?li?|--login)$/.test(arg));
  const { HOLDFAST_TERMINAL, VSCODE_INJECTION, ZDOTDIR, ...rest } = withoutMarkers(environment);
  // VS Code's shell integration points ZDOTDIR at itself.
  const env = { ...rest, ZDOTDIR: environment.USER_ZDOTDIR ?? ZDOTDIR };
  const child = spawn(file, [...(isLogin ? ['-l'] : []), '-i', '-c', PRINT], {
    env,
    cwd: environment.HOME || homedir(),
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  return new Promise((resolve) => {
    let output = '';
    const finish = () => {
      clearTimeout(timer);
      child.stdout.destroy();
      resolve(PRINTED.exec(output)?.[1] ?? '');
    };
    const timer = setTimeout(() => {
      unless(['ESRCH', 'EPERM'], () => child.pid && process.kill(-child.pid, 'SIGKILL'));
      finish();
    }, TIMEOUT_MS);
    child.on('error', finish).on('close', finish);
    // A daemon that an rc file starts may hold the pipe open for good.
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-MAX_OUTPUT_LENGTH);
      if (text.includes('\0') && PRINTED.test(output)) finish();
    });
  });
}

/** The environment that a command typed at the user's prompt would have, or the caller's if the shell does not tell. */
export async function shellEnvironment(shell: Shell, environment: Environment): Promise<Environment> {
  const own = Object.entries(environment).filter(([name]) => OF_THE_PROBE.test(name));
  const key = JSON.stringify([
    shell,
    Object.entries(withoutMarkers(environment)).filter(([name]) => !OF_THE_PROBE.test(name)),
  ]);
  const resolve = async () => {
    const printed = await ask(shell, environment);
    setTimeout(() => remembered.delete(key), REMEMBER_MS).unref();
    if (!printed) return environment;
    const entries = printed.split('\0').map((entry) => entry.split(/=(.*)/s, 2) as [string, string]);
    return Object.fromEntries(
      entries.filter(([name, value]) => value !== undefined && !OF_THE_PROBE.test(name)),
    );
  };
  const resolved = remembered.get(key) ?? resolve();
  remembered.set(key, resolved);
  return { ...(await resolved), ...Object.fromEntries(own) };
}
