// The desktop's notifier, and its power management.
import { execFile, spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { escapeMarkup } from '../protocol/text';
import { unless } from './files';

const run = promisify(execFile);
const isMac = process.platform === 'darwin';
const POWER_SUPPLIES = '/sys/class/power_supply';
/** The texts are arguments of the script, and never part of it. */
const APPLE_SCRIPT = [
  'on run argv',
  'display notification (item 2 of argv) with title (item 1 of argv)',
  'end run',
];

/** The desktop reads markup in a body, after notify-send has read C escapes in it. */
const asLinuxBody = (text: string) => escapeMarkup(text).replaceAll('\\', '\\\\');

/** On Linux it waits for a click, and `withdraw` takes the notification down. macOS offers neither. */
export async function notifyDesktop(
  title: string,
  body: string,
  withdraw: AbortSignal,
): Promise<'shown' | 'clicked' | 'unavailable'> {
  const [file, args] = isMac
    ? ['osascript', [...APPLE_SCRIPT.flatMap((line) => ['-e', line]), title, body]]
    : ['notify-send', ['--app-name=Holdfast', '--action=default=Show', '--', title, asLinuxBody(body)]];
  const notifying = run(file, args);
  // notify-send closes its notification on SIGINT alone.
  withdraw.addEventListener('abort', () => notifying.child.kill('SIGINT'));
  return notifying.then(
    ({ stdout }) => (stdout.trim() === 'default' ? 'clicked' : 'shown'),
    () => 'unavailable',
  );
}

export async function isOnBattery(supplies = POWER_SUPPLIES): Promise<boolean> {
  if (isMac) return (await run('pmset', ['-g', 'ps'])).stdout.includes("'Battery Power'");
  return (unless(['ENOENT'], () => readdirSync(supplies)) ?? []).some((name) => {
    const read = (file: string) =>
      unless(['ENOENT', 'ENODEV', 'ENODATA'], () =>
        readFileSync(`${supplies}/${name}/${file}`, 'utf8').trim(),
      );
    // A mouse has a battery too.
    return read('status') === 'Discharging' && read('scope') !== 'Device';
  });
}

/** Keeps an idle machine awake for a while. The lease runs out by itself, so a dead host cannot leave it held. */
export function leaseWakefulness(seconds: number): { release(): void } {
  const [file, args] = isMac
    ? ['caffeinate', ['-i', '-t', String(seconds)]]
    : [
        'systemd-inhibit',
        ['--what=idle', '--who=Holdfast', '--why=A coding agent is at work', 'sleep', String(seconds)],
      ];
  const holder = spawn(file, args, { stdio: 'ignore', detached: true });
  // A machine without the program has no idle sleep to hold off.
  holder.on('error', () => undefined).unref();
  return {
    release() {
      const { pid, exitCode, signalCode } = holder;
      if (pid && exitCode === null && signalCode === null) unless(['ESRCH'], () => process.kill(-pid));
    },
  };
}
