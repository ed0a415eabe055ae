// A Holdfast tab beside VS Code's built-in terminal, in one window of code-server.
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { writeFile } from '../support/editor/server';
import { generateLoad } from './loads';
import { inTurns, milliseconds, ratio, report } from './measure';
import { withWindow } from './window';

const OPENERS = { 'built-in': 'workbench.action.terminal.new', holdfast: 'holdfast.newTerminal' };
const forBoth = (measure) =>
  Object.fromEntries(Object.keys(OPENERS).map((kind, index) => [kind, () => measure(kind, index)]));
const row = (name, times) => [
  name,
  times['built-in'],
  times.holdfast,
  ratio(times.holdfast / times['built-in']),
];
const HEADING = ['measure', 'built-in', 'holdfast', 'holdfast / built-in'];

/**
 * Types into a tab, and resolves with the milliseconds until the cursor's line matches, and the scrollback
 * far above it holds `oldest`. Timed in the page.
 */
async function timeInput(window, index, input, pattern, oldest = '') {
  await window.focus(index);
  return window.page.evaluate(
    ({ index, input, pattern, oldest }) =>
      new Promise((resolve) => {
        const { raw } = globalThis.terminalService.instances[index].xterm;
        const start = performance.now();
        const listener = raw.onWriteParsed(() => {
          const { active } = raw.buffer;
          const last = active.baseY + active.cursorY;
          const lines = [last - 1, last].map((row) => active.getLine(row)?.translateToString(true) ?? '');
          if (!new RegExp(pattern).test(lines.join('\n'))) return;
          if (
            !active
              .getLine(Math.max(0, last - 5000))
              .translateToString()
              .includes(oldest)
          )
            return;
          listener.dispose();
          resolve(performance.now() - start);
        });
        raw.input(input);
      }),
    { index, input, pattern, oldest },
  );
}

const untilPrompts = (window, count) =>
  window.page.waitForFunction(
    (count) =>
      globalThis.terminalService?.instances.filter(({ xterm }) =>
        xterm?.raw.buffer.active.getLine(0)?.translateToString(true).startsWith('$'),
      ).length === count,
    count,
    { polling: 5 },
  );

export const tab = () =>
  withWindow(async (editor, window) => {
    for (const command of Object.values(OPENERS)) await window.opening(() => window.command(command));
    const log = generateLoad('coloured', 30e6);

    const keystroke = async (_, index) => {
      await delay(20);
      const time = await timeInput(window, index, 'x', 'x$');
      await timeInput(window, index, '\x7f', '\\$ *$');
      return time;
    };
    const echo = await inTurns(80, forBoth(keystroke));

    let round = 0;
    const flood = await inTurns(
      3,
      forBoth(async (_, index) => {
        // Each round's lines differ, so that its own scrollback is what is waited for.
        writeFile(join(editor.folder(), 'log'), log.replaceAll('INFO', `round${++round}`));
        await delay(1000);
        return timeInput(
          window,
          index,
          `cat log; echo done${round}\r`,
          `^done${round}\\n\\$ *$`,
          `round${round}`,
        );
      }),
    );
    const scrollbacks = (await window.tabs()).map(({ text }) =>
      text
        .replace(/(done|round)\d+/g, '')
        .split('\n')
        .slice(-9000)
        .join('\n'),
    );
    if (scrollbacks[0] !== scrollbacks[1]) throw new Error('The two tabs have different scrollback.');

    const interrupt = await inTurns(
      7,
      forBoth(async (_, index) => {
        await timeInput(window, index, 'yes\r', '^y\\n');
        await delay(1000);
        return timeInput(window, index, '\x03', '\\n\\$ *$');
      }),
    );

    const opening = await inTurns(
      7,
      forBoth(async (kind) => {
        await delay(1000);
        const time = await milliseconds(() =>
          Promise.all([window.command(OPENERS[kind]), untilPrompts(window, 1)]),
        );
        await timeInput(window, 2, 'true\r', '\\$ *$');
        await window.page.keyboard.type('exit\n');
        await untilPrompts(window, 0);
        return time;
      }),
    );
    report('In a VS Code tab, in ms', HEADING, [
      row('30 MB of log until the prompt', flood),
      row('Ctrl-C to prompt during `yes`', interrupt),
      row('keystroke to echo, p50', echo),
      row('new terminal to prompt', opening),
    ]);
  });

export const comeback = async () => {
  const measure = (kind, disturb) =>
    withWindow(async (editor, window) => {
      for (let count = 0; count < 10; count++) await window.opening(() => window.command(OPENERS[kind]));
      const { time } = await inTurns(3, {
        async time() {
          await delay(3000);
          await window.flushStorage();
          await disturb(editor, window);
          return milliseconds(() => window.load().then(() => untilPrompts(window, 10)));
        },
      });
      return time;
    });
  const builtIn = await measure('built-in', (_, window) => window.leave());
  const holdfast = await measure('holdfast', async ({ server }, window) => {
    await server.kill();
    await window.leave();
    await server.start();
  });
  report('Ten terminals usable, from the load of the page, in ms', HEADING, [
    row('after a reload; for Holdfast, after a crash', { 'built-in': builtIn, holdfast }),
  ]);
};
