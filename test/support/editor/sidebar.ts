import assert from 'node:assert/strict';
import { join } from 'node:path';
import { shellWord } from '../../../ptyhost/system/shell';
import { eventually } from '../eventually';
import { Editor, launchBrowser } from './editor';
import { Server, writeFile } from './server';
import type { EditorWindow } from './window';

const ON_LABEL = { x: 70, y: 10 };

/** Holdfast's views and quick picks in one window, as a user works them. */
export class Sidebar {
  constructor(private readonly window: EditorWindow) {}

  get page() {
    return this.window.page;
  }

  async show() {
    await this.window.command('holdfast.terminals.focus');
    await this.pane().waitFor();
  }

  pane(title = 'Terminals') {
    return this.page.locator('.part.sidebar .pane', { has: this.page.getByRole('heading', { name: title }) });
  }

  rows(label, pane = this.pane()) {
    const name = this.page.locator('.label-name').getByText(label, { exact: true });
    return pane.getByRole('treeitem').filter({ has: name });
  }

  row(label, pane = this.pane()) {
    return this.rows(label, pane).first();
  }

  /** Each row as `label | description`, indented by its depth. */
  outline(pane = this.pane()) {
    return pane.getByRole('treeitem').evaluateAll((rows) =>
      rows
        .sort((a, b) => a.dataset.index - b.dataset.index)
        .map((row) => {
          const parts = ['.label-name', '.label-description'].map(
            (part) => row.querySelector(part)?.textContent,
          );
          return ' '.repeat(row.ariaLevel - 1) + parts.filter(Boolean).join(' | ');
        })
        .join('\n'),
    );
  }

  until(pattern, pane = this.pane()) {
    return eventually(async () => assert.match(await this.outline(pane), pattern));
  }

  async expand(label) {
    await this.row(label).waitFor();
    if ((await this.row(label).getAttribute('aria-expanded')) === 'false')
      await this.row(label).locator('.monaco-tl-twistie').click();
  }

  /** Selects the rows without opening them, and runs an entry of their context menu. */
  async menu(labels, entry) {
    const all = [labels].flat();
    const menu = this.page.getByRole('menu');
    // A row that is drawn anew closes its menu, and rows may change places under the click.
    await eventually(async () => {
      if (await menu.isVisible()) await this.page.keyboard.press('Escape');
      if (all.length > 1) {
        await this.show();
        await this.window.command('list.clear');
        for (const label of all) await this.row(label).click({ modifiers: ['Control'], position: ON_LABEL });
      }
      await this.row(all[0]).click({ button: 'right', position: ON_LABEL });
      await this.page.getByRole('menuitem', { name: entry, exact: true }).hover({ timeout: 3000 });
      assert.match(await this.row(all[0]).getAttribute('class'), /\bfocused\b/);
    });
    await this.page.keyboard.press('Enter');
  }

  async inline(label, action, pane = this.pane()) {
    const button = this.row(label, pane).getByRole('button', { name: action });
    // The button shows only under the mouse, and the row may still move.
    await eventually(async () => {
      await this.row(label, pane).hover({ position: ON_LABEL });
      await button.hover({ timeout: 1000 });
      await button.click({ timeout: 5000 });
    });
  }

  /** A row that is drawn anew under the mouse shows none until the mouse enters it again. */
  tooltip(label) {
    return eventually(async () => {
      await this.page.mouse.move(0, 0);
      await this.row(label).hover({ position: ON_LABEL });
      return this.page.locator('.monaco-hover', { hasText: label }).innerText({ timeout: 3000 });
    });
  }

  async drag(label, onto) {
    const { mouse } = this.page;
    await this.row(label).hover({ position: ON_LABEL });
    await mouse.down();
    await eventually(async () => {
      const { x, y } = await this.row(onto).boundingBox();
      await mouse.move(x + ON_LABEL.x + 5, y + ON_LABEL.y, { steps: 2 });
      await mouse.move(x + ON_LABEL.x, y + ON_LABEL.y);
      assert.match(await this.row(onto).getAttribute('class'), /drop-target/);
    });
    await mouse.up();
  }

  /** Fills the input box that shows this prompt. */
  async answer(prompt, text) {
    await this.page.locator('.quick-input-message', { hasText: prompt }).waitFor();
    const input = this.page.locator('.quick-input-box input');
    await input.fill(text);
    await input.press('Enter');
  }

  /** Picks from the quick pick that has this placeholder. */
  async choose(placeholder, label) {
    await this.page.getByPlaceholder(placeholder).fill(label.split(' ')[0]);
    await this.window.pick(label);
  }

  status(id) {
    return this.page.locator(`.statusbar-item[id$="holdfast.${id}"]`);
  }

  editorText() {
    return this.page
      .locator('.part.editor .view-lines')
      .first()
      .innerText()
      .then((text) => text.replaceAll('\u00a0', ' '));
  }
}

/** Call it in a `describe`. Its tests share one window, and each starts with no terminal in it. */
export function shareEditor(suite: Mocha.Suite, prepare = async (_server: Server) => undefined) {
  const shared = {} as { editor: Editor; window: EditorWindow; sidebar: Sidebar };
  let browser;
  suite.timeout(240_000);
  before(async () => {
    browser = await launchBrowser();
    // VS Code's tree takes the focus back if a refresh ends within milliseconds of a quick pick's opening.
    const server = new Server({ settings: { 'workbench.quickOpen.closeOnFocusLost': false } });
    shared.editor = new Editor(server, browser);
    await prepare(server);
    // The extension host takes its PATH from a login shell, which may start afresh.
    writeFile(join(server.home, '.profile'), `export PATH=${shellWord(server.environment.PATH)}\n`);
    await server.start();
    shared.window = await shared.editor.open();
    await shared.window.page.setViewportSize({ width: 1280, height: 900 });
    await shared.editor.untilRestored(1);
    shared.sidebar = new Sidebar(shared.window);
    await shared.sidebar.show();
  });
  afterEach(async function () {
    const { editor, window, sidebar } = shared;
    if (this.currentTest.state === 'failed') await editor.saveEvidence(this.currentTest.fullTitle());
    await window.page.keyboard.press('Escape');
    const terminals = JSON.parse(await editor.cli('ls', '--all', '--json'));
    await Promise.all(terminals.map(({ id }) => editor.cli('delete', id, '--yes')));
    for (const command of ['terminal.killAll', 'closeAllEditors'])
      await window.command(`workbench.action.${command}`);
    await window.command('notifications.clearAll');
    await sidebar.show();
    await sidebar.pane().locator('.welcome-view').waitFor();
  });
  after(async () => {
    await shared.editor?.dispose();
    await browser?.close();
  });
  return shared;
}

/** Every record, by its name. */
export async function recordsOf(editor: Editor) {
  const terminals = JSON.parse(await editor.cli('ls', '--all', '--json'));
  return Object.fromEntries(terminals.map((terminal) => [terminal.name, terminal]));
}
