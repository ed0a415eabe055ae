import { randomUUID } from 'node:crypto';
import { realpathSync } from 'node:fs';
import * as vscode from 'vscode';
import type { TerminalInfo } from '../ptyhost/protocol/terminal';
import { unless } from '../ptyhost/system/files';

const WINDOW_KEY = 'windowKey';

/** Which terminals are this window's. */
export class Workspace {
  /** The path of the workspace file or the folder. A window with neither gets a key that VS Code stores for it. */
  readonly key: string;
  readonly isAnonymous: boolean;
  private readonly realPaths = new Map<string, string>();

  constructor(storage: vscode.Memento) {
    const { workspaceFile, workspaceFolders } = vscode.workspace;
    const uri = workspaceFile ?? workspaceFolders?.[0]?.uri;
    const path = uri?.scheme === 'untitled' ? undefined : uri?.fsPath;
    this.isAnonymous = path === undefined;
    this.key = path ?? storage.get<string>(WINDOW_KEY) ?? `window:${randomUUID()}`;
    if (this.isAnonymous) void storage.update(WINDOW_KEY, this.key);
  }

  owns({ workspace, cwd }: Pick<TerminalInfo, 'workspace' | 'cwd'>): boolean {
    if (workspace !== null) return workspace === this.key;
    return (vscode.workspace.workspaceFolders ?? []).some(({ uri }) => this.contains(uri.fsPath, cwd));
  }

  private contains(folder: string, path: string): boolean {
    const real =
      this.realPaths.get(folder) ?? unless(['ENOENT', 'EACCES'], () => realpathSync(folder)) ?? folder;
    this.realPaths.set(folder, real);
    return [folder, real].some((parent) => `${path}/`.startsWith(parent.replace(/\/?$/, '/')));
  }
}
