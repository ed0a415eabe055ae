import assert from 'node:assert/strict';
import { chmodSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { Editor, launchBrowser } from '../support/editor/editor';
import { Server, scratchFolder, writeFile } from '../support/editor/server';
import { eventually } from '../support/eventually';
import { converse, idOf, turn } from '../support/transcripts';

const MARKUP = '<img src=x onerror=alert(1)>';

const MOCKS = {
  // It asks a question, and prints each key that it gets. The digit 1 settles the question, as in a menu.
  claude: String.raw`#!${process.execPath}
const status = (state, text) => process.stdout.write('\x1b]7501;state=' + state + ':msg=' + btoa(text) + '\x07');
let keys = '';
process.stdin.setRawMode(true).on('data', (data) => {
  keys += data;
  console.log('got ' + JSON.stringify(keys));
  if (data.includes('1')) status('blocked', 'Delete everything?');
});
console.log('started with ' + process.argv.slice(2).join(' '));
status('blocked', 'Edit invoice.ts');
`,
  ssh: '#!/bin/sh\necho "no route to it" >&2\nexit 255\n',
};

// The tests share one editor, and each goes on from the last.
describe('The overview', function () {
  this.timeout(180_000);
  let browser;
  let editor;
  let window;
  let page;
  let mocks;
  const ids = {};

  const card = (name) => page.getByRole('article', { name, exact: true });
  const press = (within, name) => within.getByRole('button', { name }).click();
  const start = (name, folder, ...command) =>
    editor.cli('new', '--name', name, '--cwd', editor.folder(folder), '--', ...command);

  async function findPage(browserPage = window.page) {
    page = browserPage.frameLocator('iframe.webview').frameLocator('#active-frame');
    await page.getByRole('tablist').waitFor({ timeout: 60_000 });
  }

  async function assertAccessible() {
    const body = page.locator('body');
    await (await (await body.elementHandle()).ownerFrame()).evaluate(axe.source);
    const { violations, passes } = await body.evaluate(() => globalThis.axe.run());
    assert.ok(passes.length > 0);
    const faults = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ nodes }) => nodes.map(({ html, failureSummary }) => `${html}\n${failureSummary}`));
    assert.deepEqual(faults, []);
  }

  before(async () => {
    mocks = scratchFolder();
    for (const [name, script] of Object.entries(MOCKS)) {
      writeFile(join(mocks, name), script);
      chmodSync(join(mocks, name), 0o755);
    }
    browser = await launchBrowser();
    const server = new Server({
      environment: { PATH: mocks + delimiter + process.env.PATH },
      settings: { 'holdfast.notifications': false, 'workbench.colorTheme': 'Dark Modern' },
    });
    // The editor takes its PATH from a login shell, for which /etc/profile resets it.
    writeFile(join(server.home, '.bash_profile'), `PATH='${mocks}':$PATH\n. ~/.bashrc\n`);
    editor = new Editor(server, browser, { showsWebviews: true });
    await server.start();
    window = await editor.open(editor.folder('shop'));
    await editor.untilRestored(1);
    // Notes which screens the extension asks its host for.
    await window.run(() => {
      const { prototype } = process.getBuiltinModule('net').Socket;
      const { write } = prototype;
      prototype.write = function (data, ...rest) {
        const [, asked] = /"preview\/watch".*?"terminals":(\[.*?\])/.exec(data) ?? [];
        if (asked) globalThis.previewed = JSON.parse(asked);
        return write.call(this, data, ...rest);
      };
    });
    await window.palette('Holdfast: Open Overview');
    await findPage();
  });

  afterEach(async function () {
    if (this.currentTest.state === 'failed') await editor.saveEvidence(this.currentTest.fullTitle());
  });

  after(async () => {
    try {
      await editor?.dispose();
    } finally {
      await browser?.close();
      rmSync(mocks, { recursive: true, force: true });
    }
  });

  it('says that nothing is running, and starts no host for that', async () => {
    await page.getByText('Nothing is running').waitFor();
    await assertAccessible();
    assert.equal(JSON.parse(await editor.cli('status', '--json')).host, null);
  });

  it('shows live cards by project, with who needs the user and what happened', async () => {
    ids.agent = await start('fix totals', 'shop', 'claude');
    ids.shell = await start(MARKUP, 'api', 'bash');
    ids.server = await start('server', 'shop', 'sh', '-c', 'echo listening; exec sleep 600');
    await card('fix totals').getByText('Edit invoice.ts', { exact: true }).waitFor();
    await card('server').waitFor();
    assert.deepEqual(await page.getByRole('heading', { level: 2 }).allTextContents(), ['shop', 'api']);
    assert.match(await page.getByRole('navigation').textContent(), /1 needs you.*fix totals/);

    const marks = String.raw`\e]633;E;make all\a\e]633;C\a\e]633;D;2\a`;
    await editor.cli('send', ids.shell, '--enter', `clear; printf '\\e[31m${MARKUP}\\e[m\\n${marks}'`);
    const printed = card(MARKUP).getByRole('figure').getByText(MARKUP, { exact: true });
    assert.match(await printed.getAttribute('style'), /--vscode-terminal-ansiRed/);
    assert.match(
      await printed.evaluate((span) => getComputedStyle(span).color),
      /^oklch\(0\.5\d+ 0\.19\d+ 2\d\./,
    );
    await card(MARKUP).getByRole('listitem').getByText('make all failed with code 2').waitFor();
    assert.equal(await page.locator('img').count(), 0);
  });

  it('is accessible in light, high contrast and dark', async () => {
    // How a program colours its own screen is not the page's doing.
    await editor.cli('send', ids.shell, '--enter', 'clear');
    await card(MARKUP).getByRole('figure').getByText(MARKUP).waitFor({ state: 'detached' });
    for (const theme of ['Light Modern', 'Default High Contrast', 'Dark Modern']) {
      await window.configure('workbench.colorTheme', theme);
      await page.locator(`body[data-vscode-theme-id="${theme}"]`).waitFor();
      await assertAccessible();
    }
  });

  it('answers once, by keyboard alone, and interrupts an agent with Esc', async () => {
    const { keyboard } = window.page;
    await card('server').press('ArrowLeft');
    for (const _ of ['watch', 'interrupt', 'go to', 'close', 'answer']) await keyboard.press('Tab');
    await keyboard.type('yes');
    await keyboard.press('Enter');
    await page.getByText('Sent to fix totals.').waitFor({ state: 'attached' });
    await card('fix totals').getByText('got "yes\\r"').waitFor();

    await press(page.getByRole('navigation'), 'fix totals');
    const field = card('fix totals').getByRole('textbox');
    await field.and(page.locator(':focus')).waitFor();
    await keyboard.type('1');
    await keyboard.press('Enter');
    await eventually(async () => assert.equal(await field.inputValue(), ''));
    await press(card('fix totals'), 'Interrupt');
    // The question had changed, so no Enter followed the digit.
    await card('fix totals').getByText('got "yes\\r1\\u001b"').waitFor();
  });

  it('refuses a control character, and keeps the text', async () => {
    const field = card('server').getByRole('textbox');
    await field.fill('a\tb');
    await field.press('Enter');
    await page.getByRole('alert').getByText('control character').waitFor();
    assert.equal(await field.inputValue(), 'a\tb');
    await press(page, 'Dismiss');
  });

  it('asks only for screens in view, and for none while a watching tab hides it', async () => {
    const untilPreviewed = (...expected) =>
      eventually(async () =>
        assert.deepEqual((await window.run(() => globalThis.previewed)).sort(), expected.sort()),
      );
    await untilPreviewed(ids.agent, ids.shell, ids.server);
    await page.getByRole('searchbox').fill('server');
    await untilPreviewed(ids.server);
    await press(card('server'), 'Watch in a Tab');
    const [tab] = await window.untilTabs(/listening/);
    assert.equal(tab.place, 'editor');
    await untilPreviewed();
    await window.command('workbench.action.closeActiveEditor');
    await window.untilTabs();
    await untilPreviewed(ids.server);
    await page.getByRole('searchbox').fill('');
  });

  it('interrupts a command with Ctrl-C, and closes a terminal', async () => {
    await press(card('server'), 'Interrupt');
    await card('server').getByText('Exited with code 130').waitFor();
    await press(card('server'), 'Close Terminal');
    await card('server').waitFor({ state: 'detached' });
    const all = JSON.parse(await editor.cli('ls', '--all', '--json'));
    assert.equal(all.find(({ id }) => id === ids.server).collection, 'trashed');
  });

  it('goes to a terminal, and opens a new one', async () => {
    await card('fix totals').press('Enter');
    await window.untilTabs(/got "yes/);
    await window.opening(() => press(page, 'New Terminal'));
    await eventually(async () => assert.equal(await page.getByRole('article').count(), 3));
    await window.command('workbench.action.closePanel');
  });

  it('shows a machine that cannot be reached', async () => {
    const ssh = await window.run(
      () => `${process.getBuiltinModule('child_process').execSync('command -v ssh')}`,
    );
    assert.equal(ssh.trim(), join(mocks, 'ssh'));
    await window.configure('holdfast.remoteHosts', ['far']);
    await page.getByText('Cannot reach far: no route to it').waitFor();
    await assertAccessible();
    await window.configure('holdfast.remoteHosts', []);
    await page.getByText('Unreachable').waitFor({ state: 'detached' });
  });

  it('charts usage by day, model and project, each with a table', async () => {
    const [at, { home }] = [Date.now(), editor.server];
    const turns = [turn(1, { at, prompt: MARKUP }), turn(2, { at })];
    converse('claude', home, { id: idOf(1), folder: editor.folder('shop') }, turns);
    converse('codex', home, { id: idOf(2), folder: editor.folder('api') }, [turn(3, { at, model: 'small' })]);
    await page.getByRole('tab', { name: 'Terminals' }).press('ArrowLeft');
    await page.getByText('Show as a table').click();
    const cells = (name) => page.getByRole('table', { name }).locator('tbody tr').allTextContents();
    assert.match((await cells('By day')).join(), /^\w+ \d+ 3,360$/);
    assert.deepEqual(await cells('By model'), ['big 2,240', 'small 1,120']);
    await press(page, 'Requests');
    await eventually(async () => assert.deepEqual(await cells('By project'), ['shop ~/shop2', 'api ~/api1']));
    await assertAccessible();
  });

  it('lists conversations, and forks and resumes one', async () => {
    await page.getByRole('tab', { name: 'History' }).click();
    await page.getByText('2 conversations').waitFor();
    await assertAccessible();
    await press(page, `Fork: ${MARKUP}`);
    await window.untilText(new RegExp(`started with --resume ${idOf(1)} --fork-session`));
    await press(page, `Resume: ${MARKUP}`);
    await window.untilText(new RegExp(`started with --resume ${idOf(1)}(?! --fork)`));
  });

  it('comes back after a reload, and floats in a window of its own', async () => {
    await window.flushStorage();
    await window.reload();
    await editor.untilRestored(2);
    await findPage();
    await page.getByRole('tab', { name: 'Terminals' }).click();
    const [floating] = await Promise.all([
      window.page.waitForEvent('popup'),
      press(page, 'Move into New Window'),
    ]);
    await findPage(floating);
    await editor.cli('send', ids.shell, '--enter', 'echo afloat$((6*7))');
    await page.getByRole('searchbox').fill('api');
    await card(MARKUP).getByText('afloat42').waitFor();
  });
});
