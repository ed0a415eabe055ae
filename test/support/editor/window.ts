import assert from 'node:assert/strict';
import type { Page } from 'playwright-core';
import { eventually } from '../eventually';
import { signal } from '../processes';
import type { Driver, InEditor } from './driver';

export interface TabState {
  title: string;
  /** Of the process that VS Code started: a viewer, or an ordinary shell. */
  pid: number;
  place: 'panel' | 'editor';
  /** The index of its group in the panel, or -1. */
  group: number;
  active: boolean;
  /** The whole buffer, with wrapped lines joined. */
  text: string;
  columns: number;
  rows: number;
}

/** One editor window. `terminalService` in the page is the workbench's own, which `Editor` exposes. */
export class EditorWindow {
  private driver: Driver;

  constructor(
    readonly page: Page,
    readonly url: string,
    private readonly nextDriver: () => Promise<Driver>,
  ) {}

  async load(): Promise<void> {
    await this.untilExtensionHost(() => this.page.goto(this.url));
  }

  /** Leaves the page as closing it does: the server keeps the window's terminals for a while. */
  async leave(): Promise<void> {
    await this.page.goto('about:blank');
  }

  async reload(): Promise<void> {
    await this.saveLayout();
    // The extension host goes before it can answer.
    await this.untilExtensionHost(
      async () => void this.command('workbench.action.reloadWindow').catch(() => undefined),
    );
  }

  /** VS Code starts another by itself. */
  async killExtensionHost(): Promise<void> {
    await this.untilExtensionHost(async () => signal(await this.driver.pid, 'SIGKILL'));
  }

  /** The Git extension sets variables as it starts, for which VS Code relaunches any tab not yet typed in. */
  async untilGitStarted(): Promise<void> {
    await this.run(
      async ({ vscode }) => void (await vscode.extensions.getExtension('vscode.git')?.activate()),
    );
  }

  /** Runs a function in the extension host, as another extension. */
  run<A, R>(code: InEditor<A, R>, argument?: A) {
    return this.driver.run(code, argument);
  }

  async command(id: string, ...args: unknown[]): Promise<void> {
    await this.run(
      async ({ vscode }, [id, args]) => void (await vscode.commands.executeCommand(id, ...args)),
      [id, args],
    );
  }

  async configure(key: string, value: unknown): Promise<void> {
    await this.run(
      ({ vscode }, { key, value }) => vscode.workspace.getConfiguration().update(key, value, true),
      {
        key,
        value,
      },
    );
  }

  /** Runs a command by its exact title, as a user does. */
  async palette(title: string): Promise<void> {
    // The palette closes if a terminal takes the focus meanwhile.
    await eventually(async () => {
      await this.page.keyboard.press('F1');
      await this.page.locator('.quick-input-box input').fill(`>${title}`, { timeout: 2000 });
      await this.item(title).waitFor({ timeout: 2000 });
    });
    await this.pick(title);
  }

  async pick(label: string): Promise<void> {
    await this.item(label).click();
  }

  /** Presses a button of the modal dialog, and returns the dialog's text. */
  async answerDialog(button: string): Promise<string> {
    const dialog = this.page.locator('.monaco-dialog-box');
    const text = await dialog.innerText();
    await dialog.getByRole('button', { name: button, exact: true }).click();
    return text;
  }

  notification(text: string | RegExp) {
    return this.page.locator('.notification-toast', { hasText: text });
  }

  tabs(): Promise<TabState[]> {
    return this.page.evaluate(() => {
      const service = globalThis.terminalService;
      return service.instances.map((instance) => {
        const buffer = instance.xterm?.raw.buffer.active;
        let text = '';
        for (let row = 0; row < buffer?.length; row++) {
          const wraps = buffer.getLine(row + 1)?.isWrapped;
          text += buffer.getLine(row).translateToString(!wraps) + (wraps ? '' : '\n');
        }
        return {
          title: instance.title,
          pid: instance.processId,
          place: instance.target === 2 ? 'editor' : 'panel',
          group: service._terminalGroupService.groups.findIndex((group) =>
            group.terminalInstances.includes(instance),
          ),
          active: instance === service.activeInstance,
          text: text.trimEnd(),
          columns: instance.cols,
          rows: instance.rows,
        };
      });
    });
  }

  /** What Holdfast has in the workspace's storage. */
  storage(): Promise<string> {
    return this.page.evaluate(() =>
      globalThis.terminalService._primaryBackend._storageService.get('holdfast.holdfast', 1, ''),
    );
  }

  /** Waits until the tabs' texts match these, in order, and there are no others. */
  untilTabs(...patterns: RegExp[]): Promise<TabState[]> {
    return eventually(async () => {
      const tabs = await this.tabs();
      assert.equal(tabs.length, patterns.length, `The tabs are ${JSON.stringify(tabs)}`);
      for (const [index, pattern] of patterns.entries()) assert.match(tabs[index].text, pattern);
      return tabs;
    });
  }

  /** Waits until the active tab's text matches. */
  untilText(pattern: RegExp): Promise<TabState> {
    return eventually(async () => {
      const tab = (await this.tabs()).find(({ active }) => active);
      assert.match(tab?.text ?? '', pattern);
      return tab;
    });
  }

  /** Runs something that opens a tab, and waits for the new tab's prompt. */
  async opening(open: () => Promise<unknown>): Promise<TabState> {
    const before = (await this.tabs()).map(({ pid }) => pid);
    await open();
    return eventually(async () => {
      const tab = await this.untilText(/\$$/);
      assert.ok(tab.pid && !before.includes(tab.pid), 'No tab has opened.');
      return tab;
    });
  }

  newTerminal(): Promise<TabState> {
    return this.opening(() => this.palette('Holdfast: New Terminal'));
  }

  /** Shows and focuses a tab: the active one unless an index is given. */
  async focus(index?: number): Promise<void> {
    await this.page.evaluate(async (index) => {
      const service = globalThis.terminalService;
      const instance = service.instances[index] ?? service.activeInstance;
      service.setActiveInstance(instance);
      await service.revealActiveTerminal();
      await instance.focusWhenReady(true);
    }, index);
  }

  /** Types a line into the active tab. */
  async enter(line: string): Promise<void> {
    await this.focus();
    await this.page.keyboard.type(line.slice(0, 1));
    await this.page.keyboard.insertText(line.slice(1));
    await this.page.keyboard.press('Enter');
  }

  /** What desktop VS Code saves at a clean quit, from which it revives its terminals. */
  async saveAsAtQuit(): Promise<void> {
    await this.page.evaluate(async () => {
      const { _primaryBackend: backend, _terminalGroupService: panel } = globalThis.terminalService;
      await backend.persistTerminalState();
      const tabs = panel.groups.map((group) => group.getLayoutInfo(group === panel.activeGroup));
      const layout = JSON.stringify({ workspaceId: backend._getWorkspaceId(), tabs });
      backend._storageService.store('terminal.integrated.layoutInfo', layout, 1, 1);
    });
    await this.flushStorage();
  }

  /** The workbench does this half a second after a change. Until then, a reload would lose a new tab. */
  async saveLayout(): Promise<void> {
    await this.page.evaluate(async () => {
      const { _primaryBackend: backend, _terminalGroupService: panel } = globalThis.terminalService;
      const tabs = panel.groups.map((group) => group.getLayoutInfo(group === panel.activeGroup));
      await backend.setTerminalLayoutInfo({ tabs, background: [] });
    });
  }

  /** The workbench does this every few seconds. */
  async flushStorage(): Promise<void> {
    await this.page.evaluate(() => globalThis.terminalService._primaryBackend._storageService.flush());
  }

  private item(label: string) {
    return this.page.locator('.quick-input-list .label-name').getByText(label, { exact: true }).first();
  }

  private async untilExtensionHost(start: () => Promise<unknown>): Promise<void> {
    [this.driver] = await Promise.all([this.nextDriver(), start()]);
    await this.page.waitForFunction(() => globalThis.terminalService?._primaryBackend);
  }
}
