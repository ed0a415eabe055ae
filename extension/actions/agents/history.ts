// Listing conversations, and choosing one.
import * as vscode from 'vscode';
import type { ConversationInfo } from '../../../ptyhost/protocol/history-messages';
import type { Params } from '../../../ptyhost/protocol/messages';
import type { Machine } from '../../machines';
import { log, withoutIcons } from '../../report';
import { facts, modelOf, moment, shortPath, topicOf } from '../../views/wording';
import { caller } from '../caller';
import type { ConversationRef } from '../targets';

const MAX_OFFERED = 1000;

export type HistoryQuery = Omit<Params<'history/list'>, 'environment'>;

/** This machine's variables say nothing of where another keeps its transcripts. */
export async function listHistory(machine: Machine, query: HistoryQuery) {
  const environment = machine.ssh === undefined ? caller().environment : {};
  const history = await machine.request('history/list', { ...query, environment });
  for (const problem of history.problems) log.warn(problem);
  return history;
}

export function refOf({ agent, id, folder }: ConversationInfo, ssh: string | undefined): ConversationRef {
  return { agent, id, cwd: folder ?? undefined, ssh };
}

/** Those that `isNear` come first. Undefined if the user cancels, or there is none. */
export async function pickFromHistory(
  machine: Machine,
  placeHolder: string,
  query: HistoryQuery,
  isNear: (conversation: ConversationInfo) => boolean,
): Promise<ConversationRef | undefined> {
  const itemOf = (conversation: ConversationInfo) => {
    const { label, lastRequestAt, folder, cutOff } = conversation;
    return {
      ref: refOf(conversation, machine.ssh),
      label: withoutIcons(topicOf(conversation)),
      description: withoutIcons(facts(label, moment(lastRequestAt), cutOff && 'last turn unanswered')),
      detail: withoutIcons(facts(folder && shortPath(folder, machine.ssh), modelOf(conversation))),
    };
  };
  const load = async (): Promise<(vscode.QuickPickItem & { ref?: ConversationRef })[]> => {
    const { conversations } = await listHistory(machine, { ...query, limit: MAX_OFFERED });
    if (conversations.length === 0) return [{ label: 'No conversation was found.' }];
    const kind = vscode.QuickPickItemKind.Separator;
    return [
      { label: 'here', kind },
      ...conversations.filter(isNear).map(itemOf),
      { label: 'elsewhere', kind },
      ...conversations.filter((each) => !isNear(each)).map(itemOf),
    ];
  };
  const options = { placeHolder, matchOnDescription: true, matchOnDetail: true };
  return (await vscode.window.showQuickPick(load(), options))?.ref;
}
