// Moving terminals between active, archived and trashed, and out of existence.
import * as vscode from 'vscode';
import type { Collection } from '../../../ptyhost/protocol/terminal';
import type { Services } from '../../services';
import { subjectOf } from '../../views/wording';
import { confirm, listed, mayEnd } from '../confirm';
import { type Action, allTargets, chooseTargets, goTo, inBatches, type Target } from '../targets';

const isRunning = ({ terminal }: Target) => terminal.state === 'running';

function closeTab({ tabs }: Services, { ref }: Target): void {
  const tab = tabs.showing(ref.id);
  if (tab) tabs.discard(tab);
}

export async function moveTo(services: Services, targets: Target[], collection: Collection): Promise<void> {
  const moving = targets.filter(({ terminal }) => terminal.collection !== collection);
  if (!(await mayEnd(moving, collection === 'archived' ? 'End and Archive' : 'End'))) return;
  const move = async (target: Target) => {
    if (collection !== 'active') closeTab(services, target);
    await target.machine.request('terminal/move', {
      terminal: target.ref.id,
      collection,
      end: isRunning(target),
    });
  };
  await inBatches(moving, move);
}

async function deleteForever(services: Services, targets: Target[]): Promise<void> {
  if (targets.length === 0) return;
  const terminals = targets.map(({ terminal }) => terminal);
  const names = listed(
    terminals.map(({ name, state }) => (state === 'running' ? `${name} (running)` : name)),
  );
  const detail = `${names}\n\nWhatever runs there ends, and nothing stored of it remains. Agents keep their own transcripts.`;
  if (!(await confirm(`Delete ${subjectOf(terminals)} for ever?`, detail, 'Delete Forever'))) return;
  await inBatches(targets, (target) => {
    closeTab(services, target);
    return target.machine.request('terminal/delete', { terminal: target.ref.id, end: isRunning(target) });
  });
}

async function reopenClosed(services: Services): Promise<void> {
  const [last] = (await allTargets(services))
    .filter(({ ref, terminal }) => ref.ssh === undefined && terminal.collection === 'trashed')
    .filter(({ terminal }) => services.workspace.owns(terminal))
    .sort((a, b) => b.terminal.movedAt - a.terminal.movedAt);
  if (!last)
    return void vscode.window.showInformationMessage('No terminal of this workspace is in the Trash.');
  await moveTo(services, [last], 'active');
  await goTo(last.ref);
}

export function collectionActions(services: Services): Record<string, Action> {
  const move =
    (collection: Collection, to: string): Action =>
    async (...args) =>
      moveTo(
        services,
        await chooseTargets(services, args, {
          to,
          accepts: (terminal) => terminal.collection !== collection,
        }),
        collection,
      );
  return {
    archive: move('archived', 'archive'),
    trash: move('trashed', 'move to the Trash'),
    restore: move('active', 'restore'),
    deleteForever: async (...args) =>
      deleteForever(services, await chooseTargets(services, args, { to: 'delete', accepts: () => true })),
    async emptyTrash() {
      const trashed = (await allTargets(services)).filter(
        ({ terminal }) => terminal.collection === 'trashed',
      );
      if (trashed.length === 0) void vscode.window.showInformationMessage('The Trash is empty.');
      await deleteForever(services, trashed);
    },
    reopenClosed: () => reopenClosed(services),
  };
}
