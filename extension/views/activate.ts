import * as vscode from 'vscode';
import { registerActions, registerAll } from '../actions/register';
import type { Services } from '../services';
import { showAwayView } from './attention/away-view';
import { goToNext } from './attention/needs';
import { Notifications } from './attention/notifications';
import { Recaps } from './attention/recaps';
import { showCounts } from './attention/status-bar';
import { showTerminalsView } from './tree/terminals-view';

export function activateViews(context: vscode.ExtensionContext, services: Services): vscode.Disposable {
  const recaps = new Recaps(services.machines);
  return vscode.Disposable.from(
    recaps,
    new Notifications(services),
    showTerminalsView(services),
    showAwayView(services, recaps),
    showCounts(services),
    registerActions(context, services),
    registerAll({ goToNext: () => goToNext(services, recaps) }),
  );
}
