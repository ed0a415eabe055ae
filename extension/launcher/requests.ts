// The window's side of the exchange with launchers. A launcher writes PID.ask. Every window sees it, and the one
// that has a terminal with that pid removes it and writes PID.answer. Files need no address, and sh can use them.
import { type FSWatcher, mkdirSync, readdirSync, rmSync, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../../ptyhost/protocol/errors';
import type { TabOrder } from '../../ptyhost/protocol/tab-order';
import { readCurrent } from '../../ptyhost/system/current';
import { PRIVATE_FOLDER, readIfPresent, writeFleeting } from '../../ptyhost/system/files';
import type { StateFolder } from '../../ptyhost/system/paths';
import { log, reportError } from '../report';
import { viewWithPid } from '../tabs/views';

export interface LaunchRequest {
  pid: number;
  /** `VSCODE_NONCE`, which a revived tab keeps. */
  nonce: string | undefined;
  /** The terminal for which Holdfast first opened the tab. */
  terminal: string | undefined;
}

export type Answer = Omit<TabOrder, 'root'> | 'plain' | 'leave';

/** A launcher may not have finished writing, and a relaunched tab gets its pid with no event. */
const RETRY_MS = 20;
/** A request that no terminal here has matched by then is another window's. */
const PATIENCE_MS = 20_000;
/** Files this old were left by a launcher that was killed. */
const STALE_MS = 600_000;
/** Where the system refuses to watch a folder, a new terminal still sets off a search for this long. */
const EXPECT_MS = 5000;

export class LaunchRequests implements vscode.Disposable {
  private readonly directory: string;
  private readonly watcher: FSWatcher | undefined;
  private readonly subscription: vscode.Disposable;
  private timer: NodeJS.Timeout | undefined;
  private expectUntil = 0;

  constructor(
    private readonly folder: StateFolder,
    private readonly decide: (view: vscode.Terminal, request: LaunchRequest) => Promise<Answer>,
  ) {
    this.directory = join(folder.root, 'tab-requests');
    this.subscription = vscode.window.onDidOpenTerminal((view) => {
      this.expect();
      void view.processId.then(() => this.scanIn(0));
    });
    this.expect();
    try {
      this.watcher = watch(this.directory, () => this.scanIn(0)).on('error', (error) =>
        log.warn(error.message),
      );
    } catch (error) {
      log.warn(`Cannot watch for launchers: ${messageOf(error)}`);
    }
  }

  dispose(): void {
    this.watcher?.close();
    this.subscription.dispose();
    clearTimeout(this.timer);
  }

  private expect(): void {
    mkdirSync(this.directory, { recursive: true, mode: PRIVATE_FOLDER });
    // A launcher that nobody answered leaves this, so that later ones do not wait.
    rmSync(join(this.directory, 'unanswered'), { force: true });
    this.expectUntil = Date.now() + EXPECT_MS;
    this.scanIn(0);
  }

  private scanIn(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.scan().catch((error) => log.error(messageOf(error))), ms);
  }

  private async scan(): Promise<void> {
    let waiting = Date.now() < this.expectUntil;
    for (const name of readdirSync(this.directory).filter((name) => /^\d+\./.test(name))) {
      const file = join(this.directory, name);
      const isRequest = name.endsWith('.ask');
      if (isRequest && (await this.take(file, Number.parseInt(name, 10)))) continue;
      const modified = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      const age = Date.now() - modified;
      if (age > STALE_MS) rmSync(file, { force: true });
      else if (isRequest && age < PATIENCE_MS) waiting = true;
    }
    if (waiting) this.scanIn(RETRY_MS);
  }

  private async take(file: string, pid: number): Promise<boolean> {
    const view = await viewWithPid(pid);
    const lines = view && readIfPresent(file)?.split('\n');
    // Two whole lines, or the launcher is still writing.
    if (!view || lines?.length !== 3) return false;
    rmSync(file, { force: true });
    const request = { pid, nonce: lines[0] || undefined, terminal: lines[1] || undefined };
    this.decide(view, request)
      .then((answer) => this.format(answer))
      .catch((error) => ['fail', messageOf(error).replace(/\p{Cc}/gu, ' ')])
      .then((answer) => {
        log.info(`Launcher ${pid}: ${answer.slice(0, 2).join(' ')}`);
        writeFleeting(join(this.directory, `${pid}.answer`), `${answer.join('\n')}\n`);
      })
      .catch(reportError);
    return true;
  }

  private format(answer: Answer): string[] {
    if (typeof answer === 'string') return [answer];
    const current = readCurrent(this.folder);
    if (!current)
      throw new Error(`The build in ${this.folder.builds} is gone. Reload the window to repair it.`);
    const order: TabOrder = { root: this.folder.root, ...answer };
    return ['view', JSON.stringify(order), process.execPath, join(current.directory, 'tab.js')];
  }
}
