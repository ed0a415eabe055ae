// Resuming and forking, in a new terminal or in one that exists.
import * as vscode from 'vscode';
import type { ConversationInfo } from '../../../ptyhost/protocol/history-messages';
import type { TerminalInfo } from '../../../ptyhost/protocol/terminal';
import type { Services } from '../../services';
import { isWithin } from '../../views/wording';
import { mayBypass, mayEnd } from '../confirm';
import {
  type Action,
  type Arguments,
  activeRefs,
  allTargets,
  type ConversationRef,
  chooseTargets,
  goTo,
  isActive,
  type Place,
  subjectsOf,
  type Target,
  targetOf,
} from '../targets';
import { pickFromHistory } from './history';
import { openInTab } from './tab';

/** An agent whose conversation is not known may be in any but the terminal's last. */
function currentOf({
  terminal: { agent, resume, conversations },
  ref: { ssh },
}: Target): ConversationRef | undefined {
  const last = conversations.at(-1);
  const live = agent ?? resume;
  return last && (!live || live.conversationId === last.id) ? { ...last, ssh } : undefined;
}

function holds({ agent, resume }: TerminalInfo, conversation: ConversationRef): boolean {
  const name = agent?.name ?? resume?.agent;
  return name === conversation.agent && (agent ?? resume)?.conversationId === conversation.id;
}

async function open(services: Services, conversation: ConversationRef, fork: boolean, over?: Target) {
  const { agent, id, cwd, ssh } = conversation;
  const holders = (fork ? [] : await allTargets(services)).filter(
    ({ ref, terminal }) => ref.ssh === ssh && isActive(terminal) && holds(terminal, conversation),
  );
  const running = holders.find(({ terminal }) => terminal.agent);
  if (running) return goTo(running.ref);
  const into = over ?? holders[0];
  if (into && !(await mayEnd([into], fork ? 'End and Fork' : 'End and Resume'))) return;
  const flags = await services.machines.of({ ssh }).request('agent/bypassOf', { agent, conversation: id });
  const allowBypass = await mayBypass(flags);
  if (allowBypass === undefined) return;
  await openInTab(services, { agent, conversation: id, fork, cwd, allowBypass }, ssh, into?.ref.id);
}

function pickInWorkspace({ machines }: Services, to: string, { folder, ssh }: Place = {}) {
  const folders = folder ? [folder] : (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  const isNear = (each: ConversationInfo) => folders.some((parent) => isWithin(parent, each.folder ?? ''));
  return pickFromHistory(machines.of({ ssh }), `Choose a conversation to ${to}`, {}, isNear);
}

function pickFor({ machine, terminal }: Target, to: string) {
  const isNear = (each: ConversationInfo) =>
    each.terminal?.id === terminal.id || each.folder === terminal.cwd;
  return pickFromHistory(machine, `Choose a conversation to ${to}`, {}, isNear);
}

/** Those that the arguments name, else the active tab's, else the user's pick. */
async function chooseConversations(
  services: Services,
  args: Arguments,
  to: string,
): Promise<ConversationRef[]> {
  const named = subjectsOf(args).filter(({ conversation, terminal }) => conversation ?? terminal);
  const subjects =
    args.length > 0 ? named : activeRefs(services).map((terminal) => ({ terminal, conversation: undefined }));
  const known = await Promise.all(
    subjects.map(
      async ({ conversation, terminal }) =>
        conversation ?? (terminal && currentOf(await targetOf(services, terminal))) ?? [],
    ),
  );
  const found = known.flat();
  return found.length > 0 ? found : [(await pickInWorkspace(services, to)) ?? []].flat();
}

export function conversationActions(services: Services): Record<string, Action> {
  const here =
    (fork: boolean, to: string): Action =>
    async (...args) => {
      const [target] = await chooseTargets(services, args, { to: `${to} in`, accepts: isActive });
      if (!target) return;
      const known = subjectsOf(args)[0]?.conversation ?? (fork ? currentOf(target) : undefined);
      const conversation = known ?? (await pickFor(target, `${to} here`));
      if (conversation) await open(services, conversation, fork, target);
    };
  const resume: Action = async (...args) => {
    const subjects = subjectsOf(args);
    const named = subjects.flatMap(({ conversation }) => conversation ?? []);
    const chosen = named.length > 0 ? named : [await pickInWorkspace(services, 'resume', subjects[0]?.place)];
    for (const conversation of chosen) if (conversation) await open(services, conversation, false);
  };
  return {
    resumeConversation: resume,
    // A view's title bar passes whichever row has the focus.
    showHistory: (first) => resume({ place: subjectsOf([first])[0]?.place }),
    async forkConversation(...args) {
      for (const conversation of await chooseConversations(services, args, 'fork'))
        await open(services, conversation, true);
    },
    pickConversation: here(false, 'resume'),
    forkHere: here(true, 'fork'),
    async copyConversationId(...args) {
      const ids = (await chooseConversations(services, args, 'copy the id of')).map(({ id }) => id);
      if (ids.length > 0) await vscode.env.clipboard.writeText(ids.join('\n'));
    },
  };
}
