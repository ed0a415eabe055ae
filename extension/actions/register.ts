import * as vscode from 'vscode';
import { reportError } from '../report';
import type { Services } from '../services';
import { conversationActions } from './agents/conversations';
import { integrationActions } from './agents/integration';
import { newAgent } from './agents/new-agent';
import { Documents } from './documents';
import { doctor } from './machine/doctor';
import { HostLogs } from './machine/host-logs';
import { remoteActions } from './machine/remote';
import { collectionActions } from './records/collections';
import { markActions } from './records/marks';
import { processActions } from './records/processes';
import { saveActions } from './records/saves';
import { searchTerminals } from './search';
import { type Action, subjectsOf } from './targets';

export function registerAll(actions: Record<string, Action>): vscode.Disposable {
  return vscode.Disposable.from(
    ...Object.entries(actions).map(([name, run]) =>
      vscode.commands.registerCommand(`holdfast.${name}`, (...args) => run(...args).catch(reportError)),
    ),
  );
}

export function registerActions(context: vscode.ExtensionContext, services: Services): vscode.Disposable {
  const documents = new Documents();
  const logs = new HostLogs(services.host.folder.logs);
  const commands = registerAll({
    ...markActions(services),
    ...collectionActions(services),
    ...processActions(services, documents),
    ...saveActions(services),
    ...conversationActions(services),
    ...integrationActions(services),
    ...remoteActions(services, context.asAbsolutePath('dist/runtime')),
    newAgent: newAgent(services),
    search: () => searchTerminals(services, documents),
    doctor: doctor(services, documents),
    showLogs: async () => logs.show(),
    async openProject(first) {
      const path = subjectsOf([first])[0]?.place?.workspace;
      if (path)
        await vscode.commands.executeCommand('vscode.openFolder', vscode.Uri.file(path), {
          forceNewWindow: true,
        });
    },
  });
  return vscode.Disposable.from(commands, documents, logs);
}
