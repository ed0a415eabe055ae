// The rows of the Terminals view.
import * as vscode from 'vscode';
import type { ConversationInfo } from '../../../ptyhost/protocol/history-messages';
import { type HistoryQuery, refOf } from '../../actions/agents/history';
import { isActive, keyOf, type Place, type Target, targetsOn } from '../../actions/targets';
import type { Machine } from '../../machines';
import type { Services } from '../../services';
import { facts, lines, oneLine, shortPath, tallyOf } from '../wording';
import type { HistoryCache } from './history-cache';
import { conversationItem, FAILED, icon, terminalItem, WAITING } from './items';
import { groupByProject } from './projects';
import type { Row } from './rows';

const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
const MAX_EARLIER = 30;

const remark = (label: string, item: vscode.TreeItem = {}): Row => ({
  key: 'remark',
  item: {
    label: '',
    description: oneLine(label),
    tooltip: lines(label),
    accessibilityInformation: { label },
    ...item,
  },
});
const tally = (targets: Target[]) => tallyOf(targets.map(({ terminal }) => terminal));
const orRemark = (rows: Row[], label: string) => (rows.length > 0 ? rows : [remark(label)]);

/** A heading, marked if something under it runs or waits. */
function heading(name: string, usualIcon: string, targets: Target[]): vscode.TreeItem {
  const { running, waiting, text } = tally(targets);
  const label = oneLine(name);
  return {
    label,
    description: text,
    tooltip: facts(label, text),
    iconPath: waiting > 0 ? WAITING : icon(usualIcon, running > 0 ? 'charts.green' : undefined),
    collapsibleState: Expanded,
  };
}

export class Outline {
  constructor(
    private readonly services: Services,
    private readonly history: HistoryCache,
  ) {}

  /** None while there is nothing at all to show, so that VS Code shows the welcome text. */
  rows(): Row[] {
    const { machines, workspace } = this.services;
    const all = machines.all.flatMap((machine) => targetsOn(machine));
    const remotes = machines.all.filter((machine) => machine !== machines.local);
    if (all.length === 0 && remotes.length === 0 && machines.local.mirror.reach.kind !== 'failed') return [];
    const active = all.filter(({ terminal }) => isActive(terminal));
    const on = (machine: Machine) => active.filter((target) => target.machine === machine);
    const own = new Set(on(machines.local).filter(({ terminal }) => workspace.owns(terminal)));
    return [
      this.workspaceRow([...own]),
      ...this.projectRows(
        machines.local,
        on(machines.local).filter((target) => !own.has(target)),
      ),
      ...remotes.map((machine) => this.hostRow(machine, on(machine))),
      this.listsRow(active),
      this.collectionRow('archived', 'Archive', 'archive', all),
      this.collectionRow('trashed', 'Trash', 'trash', all),
    ];
  }

  private workspaceRow(targets: Target[]): Row {
    const { local } = this.services.machines;
    const { reach } = local.mirror;
    const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
    const offer = {
      iconPath: icon('add'),
      label: 'New Terminal',
      command: { title: 'New Terminal', command: 'holdfast.newTerminal' },
    };
    const terminals = () => {
      if (reach.kind === 'failed') return [remark(reach.cause, { iconPath: FAILED })];
      if (targets.length === 0) return [remark('Nothing is running here', offer)];
      return this.terminalRows(targets, folders.length === 1 ? folders[0] : undefined);
    };
    return {
      key: 'workspace',
      item: {
        ...heading(vscode.workspace.name ?? 'This Window', 'root-folder', targets),
        contextValue: 'workspace',
      },
      destination: { collection: 'active', list: null },
      children: () => [...terminals(), ...this.earlierRows(local, folders, targets)],
    };
  }

  private projectRows(machine: Machine, targets: Target[]): Row[] {
    const { ssh } = machine;
    return groupByProject(targets).map(({ key, name, folder, targets }) => ({
      key,
      item: {
        ...heading(name, 'folder', targets),
        tooltip: lines(folder ? shortPath(key, ssh) : name, tally(targets).text),
        collapsibleState: tally(targets).running > 0 ? Expanded : Collapsed,
        contextValue: folder && `project ${ssh === undefined ? 'local' : 'remote'}`,
      },
      place: { folder, ssh, workspace: key },
      destination: { collection: 'active', list: null },
      children: () => [
        ...this.terminalRows(targets, folder),
        ...this.earlierRows(machine, folder ? [folder] : [], targets),
      ],
    }));
  }

  private hostRow(machine: Machine, targets: Target[]): Row {
    const { ssh = '', mirror } = machine;
    const { reach } = mirror;
    const row = { key: `ssh ${ssh}`, place: { ssh } };
    if (reach.kind === 'live') {
      const item = { ...heading(ssh, 'remote', targets), contextValue: 'host remote' };
      return {
        ...row,
        item,
        children: () => orRemark(this.projectRows(machine, targets), 'Nothing is running there'),
      };
    }
    const [description, cause] =
      reach.kind === 'failed' ? ['unreachable', reach.cause] : ['connecting', 'Connecting…'];
    const iconPath = icon('debug-disconnect', 'disabledForeground');
    const item = {
      ...heading(ssh, 'remote', []),
      description,
      tooltip: lines(cause),
      iconPath,
      contextValue: 'host',
    };
    return { ...row, item, children: () => [remark(cause)] };
  }

  private listsRow(active: Target[]): Row {
    const names = [...new Set(active.flatMap(({ terminal }) => terminal.list ?? []))].sort();
    const listRow = (list: string): Row => {
      const targets = active.filter(({ terminal }) => terminal.list === list);
      return {
        key: `list ${list}`,
        item: heading(list, 'bookmark', targets),
        destination: { collection: 'active', list },
        children: () => this.terminalRows(targets),
      };
    };
    return {
      key: 'lists',
      item: {
        label: 'Lists',
        iconPath: icon('list-unordered'),
        description: names.length > 0 ? String(names.length) : '',
        collapsibleState: Collapsed,
      },
      destination: { collection: 'active', ask: true },
      children: () => orRemark(names.map(listRow), 'Drag a terminal here to start a list'),
    };
  }

  private collectionRow(
    collection: 'archived' | 'trashed',
    label: string,
    iconId: string,
    all: Target[],
  ): Row {
    const targets = all.filter(({ terminal }) => terminal.collection === collection);
    const latestFirst = () => targets.toSorted((a, b) => b.terminal.movedAt - a.terminal.movedAt);
    return {
      key: collection,
      item: {
        label,
        iconPath: icon(iconId),
        description: targets.length > 0 ? String(targets.length) : '',
        contextValue: iconId,
        collapsibleState: Collapsed,
      },
      destination: { collection },
      children: () =>
        orRemark(
          latestFirst().map((target) => this.terminalRow(target)),
          'Empty',
        ),
    };
  }

  /** Running ones first, and otherwise in a fixed order, so that a row does not move when its agent's state does. */
  private terminalRows(targets: Target[], project?: string): Row[] {
    const rank = ({ terminal }: Target) => Number(terminal.state === 'sleeping');
    return targets
      .toSorted((a, b) => rank(a) - rank(b) || a.terminal.createdAt - b.terminal.createdAt)
      .map((target) => this.terminalRow(target, project));
  }

  private terminalRow(target: Target, project?: string): Row {
    const { ref, machine, terminal } = target;
    const children = () =>
      this.conversationRows(machine, { terminal: ref.id }, stampOf(target), (conversation) => [
        {
          key: `${conversation.agent} ${conversation.id}`,
          item: conversationItem(conversation, isActive(terminal)),
          conversation: refOf(conversation, ref.ssh),
          terminal: ref,
        },
      ]);
    return { key: keyOf(ref), item: terminalItem(target, project), terminal: ref, children };
  }

  /** A project's conversations that sit under none of its terminals. */
  private earlierRows(machine: Machine, folders: string[], targets: Target[]): Row[] {
    const held = new Set(targets.flatMap(({ terminal }) => terminal.conversations.map(({ id }) => id)));
    const rowOf = (conversation: ConversationInfo): Row[] =>
      held.has(conversation.id)
        ? []
        : [
            {
              key: `${conversation.agent} ${conversation.id}`,
              item: conversationItem(conversation, false),
              conversation: refOf(conversation, machine.ssh),
            },
          ];
    return folders.map((folder) => ({
      key: `earlier ${folder}`,
      item: {
        label: 'Earlier',
        description: folders.length > 1 ? oneLine(shortPath(folder)) : '',
        iconPath: icon('history'),
        collapsibleState: Collapsed,
      },
      children: () =>
        this.conversationRows(
          machine,
          { project: folder, limit: MAX_EARLIER + held.size },
          `${held.size} held`,
          rowOf,
        ),
    }));
  }

  private conversationRows(
    machine: Machine,
    query: HistoryQuery,
    stamp: string,
    rowOf: (conversation: ConversationInfo) => Row[],
  ): Row[] {
    const { history, failure } = this.history.get(machine, query, stamp);
    if (failure || !history)
      return [remark(failure ?? (machine.mirror.session ? 'Loading…' : 'Refresh to load these'))];
    const rows = history.conversations.flatMap(rowOf);
    const more = history.total - history.conversations.length;
    if (more === 0) return orRemark(rows, 'No conversations');
    const place: Place = { folder: query.project, ssh: machine.ssh };
    const command = { title: 'Show All', command: 'holdfast.resumeConversation', arguments: [{ place }] };
    return [...rows, remark(`${more} more…`, { command })];
  }
}

function stampOf({ terminal: { conversations, agent } }: Target): string {
  return `${conversations.length} ${agent?.since}`;
}
