// Holdfast's hooks in the config files of agents that need them there.
import * as vscode from 'vscode';
import type { KnownAgent } from '../../../ptyhost/protocol/agent-messages';
import { asText, withoutIcons } from '../../report';
import type { Services } from '../../services';
import { shortPath } from '../../views/wording';
import { caller } from '../caller';
import { confirm } from '../confirm';
import type { Action } from '../targets';

async function change({ host }: Services, { name, label, integration }: KnownAgent, install: boolean) {
  const detail = `This edits ${integration.file}, and keeps everything else in it. The hooks tell Holdfast the agent's state and conversation.`;
  if (install && !(await confirm(`Add Holdfast's hooks to ${label}?`, detail, 'Install'))) return;
  await host.request('agent/integration', {
    ...caller(),
    agent: name,
    action: install ? 'install' : 'uninstall',
  });
  const outcome = install
    ? `The hooks apply from the next start of ${label}.`
    : `The hooks are out of ${label}.`;
  void vscode.window.showInformationMessage(asText(outcome));
}

/** Before an agent starts, since hooks apply only from its next start. Declining starts it without them. */
export async function offerIntegration(services: Services, agent: KnownAgent): Promise<void> {
  const { state, file } = agent.integration;
  if (state === 'missing' && file) await change(services, agent, true);
}

export function integrationActions(services: Services): Record<string, Action> {
  const choose = (install: boolean) => async () => {
    const items = (await services.host.request('agent/list', caller())).flatMap((agent) => {
      const { state, file } = agent.integration;
      if (!file || state !== (install ? 'missing' : 'installed')) return [];
      return { agent, label: withoutIcons(agent.label), description: withoutIcons(shortPath(file)) };
    });
    if (items.length === 0) {
      const message = install ? 'No agent lacks its integration.' : 'No integration is installed.';
      return void vscode.window.showInformationMessage(message);
    }
    const picked = await vscode.window.showQuickPick(items, { placeHolder: 'Choose an agent' });
    if (picked) await change(services, picked.agent, install);
  };
  return { installIntegration: choose(true), removeIntegration: choose(false) };
}
