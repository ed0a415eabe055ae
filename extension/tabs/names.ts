import { basename } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../../ptyhost/protocol/errors';
import { NUDGE_SIGNAL } from '../../ptyhost/protocol/tab-order';
import type { Machines } from '../machines';
import { log } from '../report';
import type { Tab, Tabs } from './tabs';

/** VS Code has no event for a rename, and takes up to 200 ms to follow a change of program. */
const POLL_MS = 500;

/** A title that is not the program's is the user's once it has withstood this many looks. */
const LOOKS_TO_SETTLE = 3;

/** What a tab is called before its viewer has started. */
const LAUNCHER_TITLES = ['sh', basename(process.execPath)];

interface Sighting {
  title: string;
  isName: boolean;
  /** Looks that are still needed to tell. */
  doubts: number;
}

/** Gives a terminal the name that the user gives its tab, so that the name outlives the tab. */
export class Names implements vscode.Disposable {
  private readonly sightings = new WeakMap<Tab, Sighting>();
  /** The name that each tab's terminal had at the last look. */
  private readonly given = new WeakMap<Tab, string | null>();
  private readonly awaitingName = new WeakMap<vscode.Terminal, string>();
  private readonly subscription: vscode.Disposable;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly machines: Machines,
    private readonly tabs: Tabs,
  ) {
    this.subscription = tabs.onDidAdd(() => this.schedule());
  }

  async rename(tab: Tab, name: string): Promise<void> {
    await this.machines.of(tab).request('terminal/update', { terminal: tab.terminal, name });
    await this.label(tab.view, name);
  }

  /** VS Code can rename only the active terminal, so any other gets its name when it next is that. */
  private async label(view: vscode.Terminal, name: string): Promise<void> {
    if (view !== vscode.window.activeTerminal) this.awaitingName.set(view, name);
    else await vscode.commands.executeCommand('workbench.action.terminal.renameWithArg', { name });
  }

  dispose(): void {
    this.subscription.dispose();
    clearTimeout(this.timer);
  }

  private schedule(): void {
    this.timer ??= setTimeout(async () => {
      // With another template, a title that differs from the program need not be a name.
      const template = vscode.workspace.getConfiguration('terminal.integrated.tabs').get<string>('title');
      for (const tab of /^\$\{process}$/.test(template ?? '') ? this.tabs.all : []) {
        await this.look(tab).catch((error) => log.warn(`Cannot keep a tab's name: ${messageOf(error)}`));
      }
      this.timer = undefined;
      if (this.tabs.all.length > 0) this.schedule();
    }, POLL_MS);
  }

  private async look(tab: Tab): Promise<void> {
    const awaited = this.awaitingName.get(tab.view);
    if (awaited && this.awaitingName.delete(tab.view)) return this.label(tab.view, awaited);
    const title = tab.view.name;
    const last = this.sightings.get(tab);
    const terminal = this.machines.terminal({ id: tab.terminal, ssh: tab.ssh });
    if (!terminal?.tabs.some(({ pid }) => pid === tab.pid)) return;
    const name = terminal.named ? terminal.name : null;
    const wasRenamedElsewhere =
      this.given.has(tab) && ![this.given.get(tab), title, last?.title].includes(name);
    this.given.set(tab, name);
    if (wasRenamedElsewhere && name) return this.label(tab.view, name);
    if (title === last?.title && last.doubts === 0) return;
    const note = (isName: boolean, doubts = 0) => this.sightings.set(tab, { title, isName, doubts });
    const setName = (name: string | null) =>
      this.machines.of(tab).request('terminal/update', { terminal: terminal.id, name });
    // A reload can bring back the shell's title while another program runs, and that is no name either.
    const isCurrent = title === terminal.program.split(' ')[0];
    const isProgram = isCurrent || title === basename(terminal.file);

    // On a busy machine, the title of the launcher can outlast it by seconds.
    if (!last && !isProgram && title !== name && LAUNCHER_TITLES.includes(title))
      return void process.kill(tab.pid, NUDGE_SIGNAL);
    if (terminal.named && title === terminal.name) {
      note(true);
    } else if (!isProgram && title !== last?.title) {
      note(false, LOOKS_TO_SETTLE - 1);
      // A reload can bring back an earlier program's title. A refresh corrects that, and leaves a name alone.
      process.kill(tab.pid, NUDGE_SIGNAL);
    } else if (!isProgram && last && last.doubts > 1) {
      note(false, last.doubts - 1);
    } else if (!isProgram && title) {
      note(true);
      await setName(title);
    } else {
      note(false);
      if (!isCurrent) process.kill(tab.pid, NUDGE_SIGNAL);
      // Either the user has taken the name away, or the tab came back without it.
      if (last?.isName) await setName(null);
      else if (terminal.named) await this.label(tab.view, terminal.name);
    }
  }
}
