import * as vscode from 'vscode';
import { restoreTerminals } from '../../../ptyhost/client/wake';
import { asText, withoutIcons } from '../../report';
import type { Services } from '../../services';
import { counted, facts, moment } from '../../views/wording';
import { caller, withLink, withProgress } from '../caller';
import { confirm, listed, mayBypass } from '../confirm';
import type { Action } from '../targets';

async function save({ host }: Services): Promise<void> {
  const saves = await host.request('saves/list', {});
  const name = await vscode.window.showInputBox({
    prompt: 'A name for the open terminals and their layout',
    validateInput: (text) =>
      saves.some(({ name }) => name === text.trim())
        ? {
            message: 'This replaces the save of that name.',
            severity: vscode.InputBoxValidationSeverity.Warning,
          }
        : undefined,
  });
  if (name === undefined) return;
  const { terminals } = await host.request('saves/save', { name: name.trim() || undefined });
  void vscode.window.showInformationMessage(`Saved ${counted(terminals, 'terminal')}.`);
}

async function restore({ host }: Services): Promise<void> {
  const named = (await host.request('saves/list', {})).flatMap(({ name, terminals, savedAt }) =>
    name === null
      ? []
      : {
          name,
          label: withoutIcons(name),
          description: facts(counted(terminals, 'terminal'), moment(savedAt)),
        },
  );
  const lost = { name: undefined, label: 'Everything That Was Lost', description: 'to a reboot or a crash' };
  const picked = await vscode.window.showQuickPick([...named.reverse(), lost], {
    placeHolder: 'Choose what to restore',
  });
  if (!picked) return;
  const flags = (await host.request('terminal/list', {})).flatMap(({ resume, ending }) =>
    resume && (ending?.reason === 'lost' || ending?.reason === 'exited') ? resume.bypass : [],
  );
  const allowBypass = await mayBypass(flags);
  if (allowBypass === undefined) return;
  const { started, skipped, failed } = await withProgress('Restoring terminals…', () =>
    withLink(host, (link) => restoreTerminals(link, picked.name, { ...caller(), allowBypass })),
  );
  const left = skipped.length > 0 ? ` Left ${skipped.length} that you had ended.` : '';
  void vscode.window.showInformationMessage(`Restored ${counted(started.length, 'terminal')}.${left}`);
  for (const { name, cause } of failed) void vscode.window.showErrorMessage(asText(`${name}: ${cause}`));
}

async function cleanUp({ host }: Services): Promise<void> {
  const { deleted, trashed, builds } = await host.request('host/gc', { dryRun: true });
  const due = [
    ...deleted.map(({ name }) => `Delete ${name} from the Trash`),
    ...trashed.map(({ name }) => `Move ${name} to the Trash`),
    ...(builds.length > 0 ? [`Remove ${counted(builds.length, 'unused build')} of Holdfast`] : []),
  ];
  if (due.length === 0) void vscode.window.showInformationMessage('Nothing is due to be cleaned up.');
  else if (await confirm('Clean up now?', listed(due), 'Clean Up')) await host.request('host/gc', {});
}

export function saveActions(services: Services): Record<string, Action> {
  return {
    save: () => save(services),
    restoreSave: () => restore(services),
    cleanUp: () => cleanUp(services),
  };
}
