import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { startAgent } from '../../../ptyhost/client/agents';
import type { KnownAgent } from '../../../ptyhost/protocol/agent-messages';
import type { TerminalInfo } from '../../../ptyhost/protocol/terminal';
import { asText, reportError, withoutIcons } from '../../report';
import type { Services } from '../../services';
import { oneLine } from '../../views/wording';
import { caller, runVerb, withLink, withProgress } from '../caller';
import { askLink } from '../records/marks';
import { type Action, goTo, type Place, subjectsOf } from '../targets';
import { offerIntegration } from './integration';
import { startInTab } from './tab';

interface Draft {
  cwd: string;
  prompt?: string;
  worktree?: string;
  link?: string;
}

const FIELDS: Record<
  keyof Draft,
  { label: string; ask(value?: string): Thenable<string | null | undefined> }
> = {
  prompt: { label: '$(comment) First Prompt…', ask: (value) => askText('What the agent starts on', value) },
  worktree: {
    label: '$(git-branch) New Worktree…',
    ask: (value) => askText('Name of its new branch', value),
  },
  link: { label: '$(link) Link…', ask: (value) => askLink(value ?? null) },
  cwd: { label: '$(folder) Folder…', ask: (value) => askText('Full path of the folder to start in', value) },
};

function askText(prompt: string, value?: string) {
  return vscode.window.showInputBox({ prompt, value, ignoreFocusOut: true });
}

async function pickAgent({ host }: Services, ssh: string | undefined): Promise<KnownAgent | undefined> {
  const load = async (): Promise<(vscode.QuickPickItem & { agent?: KnownAgent })[]> => {
    const known = await (ssh === undefined
      ? host.request('agent/list', caller())
      : runVerb<KnownAgent[]>(host, ssh, 'agents'));
    const installed = known.filter((agent) => agent.installed);
    if (installed.length > 0) return installed.map((agent) => ({ agent, label: withoutIcons(agent.label) }));
    const detail = withoutIcons(`Holdfast knows ${known.map(({ label }) => label).join(', ')}.`);
    return [{ label: "No agent is on your shell's PATH.", detail }];
  };
  return (await vscode.window.showQuickPick(load(), { placeHolder: 'Choose an agent' }))?.agent;
}

/** Enter starts at once, and each option leads back here. Says whether a tab is wanted, unless the user cancels. */
async function fillIn(draft: Draft, { label, takesPrompt }: KnownAgent): Promise<boolean | undefined> {
  const fields = (Object.keys(FIELDS) as (keyof Draft)[]).filter(
    (field) => takesPrompt || field !== 'prompt',
  );
  for (;;) {
    const picked = await vscode.window.showQuickPick<
      vscode.QuickPickItem & { field?: keyof Draft; inTab?: boolean }
    >(
      [
        { label: '$(terminal) Start in a Tab', inTab: true },
        { label: '$(run) Start in the Background', inTab: false },
        { label: 'options', kind: vscode.QuickPickItemKind.Separator },
        ...fields.map((field) => ({
          field,
          label: FIELDS[field].label,
          description: withoutIcons(oneLine(draft[field] ?? '')),
        })),
      ],
      { placeHolder: `Start ${label}, or set an option first`, ignoreFocusOut: true },
    );
    if (!picked?.field) return picked?.inTab;
    const answer = await FIELDS[picked.field].ask(draft[picked.field]);
    if (answer?.trim()) draft[picked.field] = answer.trim();
    else if (answer !== undefined && picked.field !== 'cwd') delete draft[picked.field];
  }
}

function defaultFolder({ folder, ssh }: Place): string {
  if (folder !== undefined || ssh !== undefined) return folder ?? '.';
  const file = vscode.window.activeTextEditor?.document.uri;
  const root = (file && vscode.workspace.getWorkspaceFolder(file)) ?? vscode.workspace.workspaceFolders?.[0];
  return root?.uri.fsPath ?? homedir();
}

function startUnattached({ host, workspace }: Services, agent: string, draft: Draft, place: Place) {
  const { ssh } = place;
  if (ssh === undefined) {
    const wish = { ...caller(), ...draft, agent, workspace: place.workspace ?? workspace.key };
    return withLink(host, (link) => startAgent(link, wish));
  }
  const { prompt, ...options } = draft;
  const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  return runVerb<TerminalInfo>(host, ssh, 'agent', ...flags, '--', agent, ...(prompt ? [prompt] : []));
}

export function newAgent(services: Services): Action {
  return async (first) => {
    const place = subjectsOf([first])[0]?.place ?? {};
    const { ssh } = place;
    const agent = await pickAgent(services, ssh);
    if (!agent) return;
    const draft: Draft = { cwd: defaultFolder(place) };
    const inTab = await fillIn(draft, agent);
    if (inTab === undefined) return;
    if (ssh === undefined) await offerIntegration(services, agent);
    if (inTab && ssh === undefined) return startInTab({ ...draft, agent: agent.name });
    const { id } = await withProgress(`Starting ${agent.label}…`, () =>
      startUnattached(services, agent.name, draft, place),
    );
    if (inTab) return goTo({ id, ssh });
    vscode.window
      .showInformationMessage(asText(`${agent.label} has started in the background.`), 'Go to Terminal')
      .then((choice) => choice && goTo({ id, ssh }))
      .then(undefined, reportError);
  };
}
