import * as vscode from 'vscode';
import type { Services } from '../services';

export function activateOverview(_context: vscode.ExtensionContext, _services: Services): vscode.Disposable {
  return vscode.Disposable.from();
}
