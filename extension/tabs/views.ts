// A view is VS Code's object for a tab, Holdfast's or not. In this code, "terminal" is Holdfast's record.
import * as vscode from 'vscode';

/** Undefined while VS Code does not know it yet, which for some views is for ever. */
function pidOf(view: vscode.Terminal): Promise<number | undefined> {
  return Promise.race([
    view.processId,
    new Promise<undefined>((resolve) => setImmediate(resolve, undefined)),
  ]);
}

export async function viewWithPid(pid: number): Promise<vscode.Terminal | undefined> {
  const views = [...vscode.window.terminals];
  return views[(await Promise.all(views.map(pidOf))).indexOf(pid)];
}

/**
 * Whether the user or VS Code opened it, rather than an extension. VS Code lists every option for a terminal of
 * its own, set or not, while an extension's has only those that it passed.
 */
export function isEditorsOwn({ creationOptions: options }: vscode.Terminal): boolean {
  const listsAll = ['name', 'shellPath', 'shellArgs', 'cwd', 'env', 'hideFromUser'].every(
    (key) => key in options,
  );
  return listsAll && !(options as vscode.TerminalOptions).hideFromUser;
}

/** Whether a tab that has just opened is likely to become Holdfast's. Tasks and tools name theirs in advance. */
export function runsLauncher(view: vscode.Terminal): boolean {
  const { env, name, shellPath = vscode.env.shell } = view.creationOptions as vscode.TerminalOptions;
  return (
    Boolean(env?.HOLDFAST_TAB_TERMINAL) ||
    (isEditorsOwn(view) && !name && shellPath.includes('/tab-launcher/'))
  );
}
