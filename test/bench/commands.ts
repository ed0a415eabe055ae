// The extension's commands and views, with few records and with many.
import { setTimeout as delay } from 'node:timers/promises';
import { contributes } from '../../package.json';
import { createTerminal } from '../../ptyhost/client/create';
import { Link } from '../../ptyhost/client/link';
import { stateFolder } from '../../ptyhost/system/paths';
import { cpuPercent } from './fleet';
import { inTurns, median, milliseconds, ratio, report } from './measure';
import { withWindow } from './window';

const SLOWEST_SHOWN = 6;
const IDLE_SECONDS = 20;
const ASKS = '.quick-input-widget, .monaco-dialog-box';
/** These are timed to a view, or until another window or VS Code itself has followed. */
const UNTIMED = /\.(openOverview|floatOverview|useAsDefault|stopUsingAsDefault)$/;
const hidden = contributes.menus.commandPalette.filter(({ when }) => when === 'false');
const COMMANDS = contributes.commands.filter(
  ({ command }) => !UNTIMED.test(command) && !hidden.some((entry) => entry.command === command),
);

/** Up to 100 of them run, and the rest sleep. */
async function addRecords(editor, count) {
  const { environment } = editor.server;
  const link = new Link(stateFolder(environment));
  const wish = {
    cwd: editor.folder(),
    workspace: '/elsewhere',
    environment,
    size: { columns: 80, rows: 24 },
  };
  for (let made = 0; made < count; made++) {
    const program = { kind: 'command', file: made < 100 ? 'cat' : 'true', args: [] };
    await createTerminal(link, { ...wish, program });
  }
  link.close();
}

const shows = (page, selector) =>
  page.waitForFunction(
    (selector) => [...document.querySelectorAll(selector)].some((element) => element.checkVisibility()),
    selector,
    { polling: 5 },
  );

async function dismiss({ page }) {
  const asking = page.locator('.quick-input-widget:visible, .monaco-dialog-box');
  while ((await asking.count()) > 0) await page.keyboard.press('Escape');
}

async function timeUntil(window, command, selector) {
  const time = await milliseconds(async () => {
    const done = window.command(command).catch(() => undefined);
    await (selector
      ? shows(window.page, selector)
      : Promise.race([done, shows(window.page, ASKS).catch(() => undefined)]));
  });
  await dismiss(window);
  return time;
}

async function timeViews(window) {
  const { page } = window;
  const repeated = await inTurns(9, {
    'Attach to Terminal…': () =>
      timeUntil(window, 'holdfast.attachTerminal', '.quick-input-list .monaco-list-row'),
  });
  const sidebar = await timeUntil(window, 'holdfast.terminals.focus', '.customview-tree .monaco-list-row');
  const card = page.frameLocator('iframe.webview').frameLocator('#active-frame').locator('.card').first();
  const overview = await milliseconds(() =>
    Promise.all([window.command('holdfast.openOverview'), card.waitFor()]),
  );
  await window.command('workbench.action.closeAllEditors');
  return { ...repeated, 'the sidebar': sidebar, 'the overview': overview };
}

/** Once each, with a Holdfast tab active: until it is done, or asks something. */
async function timeCommands(window) {
  const times = {};
  for (const { command, title } of COMMANDS) {
    if (!(await window.tabs()).some(({ active, text }) => active && text.endsWith('$')))
      await window.opening(() => window.command('holdfast.newTerminal'));
    times[title] = await timeUntil(window, command);
    await delay(300);
    await dismiss(window);
  }
  return times;
}

export const palette = async () => {
  const measure = (count) =>
    withWindow(
      async (editor, window) => {
        await addRecords(editor, count);
        await delay(5000);
        return { views: await timeViews(window), commands: await timeCommands(window) };
      },
      { showsWebviews: true },
    );
  const [few, many] = [await measure(10), await measure(1000)];
  const row = (name, a, b) => [name, a, b, ratio(b / a)];
  const slowest = Object.keys(many.commands).sort((a, b) => many.commands[b] - many.commands[a]);
  report(
    'Views and palette commands, in ms',
    ['opens', '10 records', '1,000 records', 'ratio'],
    [
      ...Object.keys(few.views).map((name) => row(name, few.views[name], many.views[name])),
      row(
        `the median of ${COMMANDS.length} commands`,
        ...[few, many].map((each) => median(Object.values(each.commands))),
      ),
      ...slowest.slice(0, SLOWEST_SHOWN).map((name) => row(name, few.commands[name], many.commands[name])),
    ],
  );
};

export const idle = () =>
  withWindow(async (editor, window) => {
    const pid = await window.run(() => process.pid);
    const settledCost = async () => {
      await delay(IDLE_SECONDS * 1000);
      return cpuPercent([pid], IDLE_SECONDS);
    };
    const without = await settledCost();
    await addRecords(editor, 90);
    for (let count = 0; count < 10; count++)
      await window.opening(() => window.command('holdfast.newTerminal'));
    await window.command('holdfast.terminals.focus');
    report(
      'The idle extension host, in % of a core',
      ['no terminal', '100 terminals, 10 tabs and the sidebar'],
      [[without, await settledCost()]],
    );
  });
