// How one terminal or conversation looks as a row. Tooltips are strings, which VS Code never reads as Markdown.
import { relative } from 'node:path';
import * as vscode from 'vscode';
import type { ConversationInfo } from '../../../ptyhost/protocol/history-messages';
import type { AgentInfo, TerminalInfo } from '../../../ptyhost/protocol/terminal';
import { themeColorOf } from '../../actions/records/marks';
import type { Target } from '../../actions/targets';
import { activityOf, facts, isWithin, lines, modelOf, moment, shortPath, titleOf, topicOf } from '../wording';

export const icon = (id: string, color?: string) =>
  new vscode.ThemeIcon(id, color ? new vscode.ThemeColor(color) : undefined);

export const WAITING = icon('bell-dot', 'charts.yellow');
export const FAILED = icon('error', 'charts.red');
export const DONE = icon('pass', 'charts.green');
const AGENT_ICONS: Record<AgentInfo['state'], vscode.ThemeIcon | undefined> = {
  waiting: WAITING,
  error: FAILED,
  done: DONE,
  working: icon('loading~spin'),
  idle: undefined,
};

function iconOf({ agent, state, ending, collection, icon: own, color }: TerminalInfo): vscode.ThemeIcon {
  if (collection === 'active' && ending?.reason === 'exited' && ending.exitCode) return FAILED;
  if (state === 'sleeping') return icon(own ?? 'debug-pause', 'disabledForeground');
  const usual = new vscode.ThemeIcon(
    own ?? (agent ? 'sparkle' : 'terminal'),
    color ? themeColorOf(color) : undefined,
  );
  return (agent && AGENT_ICONS[agent.state]) ?? usual;
}

/** The words that the menus of package.json look for. */
function traitsOf(terminal: TerminalInfo): string {
  const { collection, state, link, interrupted, conversations } = terminal;
  const more = [
    link && 'linked',
    interrupted && state === 'running' && 'interrupted',
    conversations.length > 0 && 'conversed',
  ];
  return ['terminal', collection, state, ...more].filter(Boolean).join(' ');
}

/** Under a project, a folder is named from there. */
export function terminalItem({ terminal, ref }: Target, project?: string): vscode.TreeItem {
  const { cwd, git, agent, ending, note, link, list, interrupted, conversations, state } = terminal;
  const folder = project && isWithin(project, cwd) ? relative(project, cwd) : shortPath(cwd, ref.ssh);
  const label = titleOf(terminal);
  const description = facts(activityOf(terminal), folder, git?.branch, note);
  return {
    label,
    description,
    iconPath: iconOf(terminal),
    contextValue: traitsOf(terminal),
    accessibilityInformation: { label: facts(label, state, description) },
    tooltip: lines(
      label,
      facts(agent?.label, activityOf(terminal) || state, ending && moment(ending.at)),
      facts(shortPath(cwd, ref.ssh), git?.branch),
      interrupted && `Interrupted: ${interrupted}`,
      list && `List: ${list}`,
      note,
      link,
    ),
    collapsibleState: conversations.length > 0 ? vscode.TreeItemCollapsibleState.Collapsed : undefined,
    command: { title: 'Open', command: 'holdfast.open', arguments: [ref] },
  };
}

export function conversationItem(conversation: ConversationInfo, isUnderTerminal: boolean): vscode.TreeItem {
  const { label, lastRequestAt, recap, cutOff, id } = conversation;
  return {
    label: topicOf(conversation),
    description: facts(moment(lastRequestAt), label, modelOf(conversation)),
    iconPath: icon('comment-discussion'),
    contextValue: isUnderTerminal ? 'conversation placed' : 'conversation',
    tooltip: lines(
      topicOf(conversation),
      recap,
      facts(label, modelOf(conversation)),
      `Last request: ${moment(lastRequestAt)}${cutOff ? ', not answered' : ''}`,
      id,
    ),
  };
}
