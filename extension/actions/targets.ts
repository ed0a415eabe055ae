// What a command acts on: its arguments, else the active tab, else the user's pick.
import * as vscode from 'vscode';
import type { TerminalInfo } from '../../ptyhost/protocol/terminal';
import type { Machine, TerminalRef } from '../machines';
import { withoutIcons } from '../report';
import type { Services } from '../services';
import type { GoToOptions } from '../tabs/guide';
import type { Tab } from '../tabs/tabs';
import { activityOf, facts, shortPath, titleOf } from '../views/wording';

const BATCH = 32;

export interface ConversationRef {
  agent: string;
  id: string;
  cwd?: string;
  ssh?: string;
}

/** A folder on a machine, or just the machine. */
export interface Place {
  folder?: string;
  /** The key of the workspace that it belongs to. */
  workspace?: string;
  ssh?: string;
}

/** What a row of a view stands for. A conversation under a terminal has both. */
export interface Subject {
  terminal?: TerminalRef;
  conversation?: ConversationRef;
  place?: Place;
}

/** A view passes the row that was clicked and, if it is one of several selected, all of those. */
export type Action = (
  first?: Subject | TerminalRef | ConversationRef,
  selection?: Subject[],
) => Promise<unknown>;
export type Arguments = Parameters<Action>;

export interface Target {
  ref: TerminalRef;
  machine: Machine;
  terminal: TerminalInfo;
}

export interface Need {
  /** Completes "Choose a terminal to …". */
  to: string;
  accepts(terminal: TerminalInfo): boolean;
}

export const isActive = ({ collection }: TerminalInfo) => collection === 'active';

export function targetsOn(machine: Machine, terminals = [...machine.mirror.terminals.values()]): Target[] {
  return terminals.map((terminal) => ({ machine, terminal, ref: { id: terminal.id, ssh: machine.ssh } }));
}

/** Starts this machine's host if need be. A machine out of reach is left out. */
export async function allTargets({ machines }: Services): Promise<Target[]> {
  const { local } = machines;
  const own = local.mirror.session ? undefined : await local.request('terminal/list', { all: true });
  const others = machines.all.filter((machine) => machine !== local && machine.mirror.session);
  return [...targetsOn(local, own), ...others.flatMap((machine) => targetsOn(machine))];
}

export function subjectsOf([first, selection]: Arguments): Subject[] {
  if (Array.isArray(selection) && selection.length > 0) return selection.filter(Boolean);
  if (!first) return [];
  if (!('id' in first)) return [first];
  return ['agent' in first ? { conversation: first } : { terminal: first }];
}

export async function targetOf({ machines }: Services, ref: TerminalRef): Promise<Target> {
  const machine = machines.of(ref);
  return { ref, machine, terminal: await machine.request('terminal/find', { terminal: ref.id }) };
}

/** Empty if the user cancels, or if nothing fits. */
export async function chooseTargets(services: Services, args: Arguments, need: Need): Promise<Target[]> {
  const named = subjectsOf(args).flatMap(({ terminal }) => terminal ?? []);
  const all = await allTargets(services);
  const fitting = all.filter(({ terminal }) => need.accepts(terminal));
  const among = (refs: TerminalRef[]) => {
    const keys = new Set(refs.map(keyOf));
    return fitting.filter(({ ref }) => keys.has(keyOf(ref)));
  };
  // A row that has just gone arrives as undefined, and the active tab must not stand in for it.
  if (args.length > 0) return among(named);
  const active = among(activeRefs(services));
  if (active.length > 0) return active;
  if (fitting.length === 0) {
    void vscode.window.showInformationMessage(`There is no terminal to ${need.to}.`);
    return [];
  }
  const picked = await vscode.window.showQuickPick(itemsFor(services, fitting), {
    placeHolder: `Choose a terminal to ${need.to}`,
    matchOnDescription: true,
  });
  return picked ? [picked.target] : [];
}

/** Each request is a connection, and the host takes only so many at once. */
export async function inBatches(targets: Target[], act: (target: Target) => Promise<unknown>): Promise<void> {
  for (let from = 0; from < targets.length; from += BATCH)
    await Promise.all(targets.slice(from, from + BATCH).map(act));
}

export const keyOf = ({ id, ssh = '' }: TerminalRef) => `${id}@${ssh}`;

export const refOfTab = ({ terminal, ssh }: Tab): TerminalRef => ({ id: terminal, ssh });

export function activeRefs({ tabs: { active } }: Services): TerminalRef[] {
  return active ? [refOfTab(active)] : [];
}

const arrived = new vscode.EventEmitter<TerminalRef>();
/** VS Code has no event for going to the terminal that was the active one already. */
export const onDidGoTo = arrived.event;

export async function goTo(ref: TerminalRef, options?: GoToOptions): Promise<void> {
  await vscode.commands.executeCommand('holdfast.goTo', ref, options);
  arrived.fire(ref);
}

/** This workspace's first, and then the latest first. */
function itemsFor({ workspace }: Services, targets: Target[]) {
  return targets
    .map((target) => {
      const { terminal, ref } = target;
      const collection = !isActive(terminal) && terminal.collection;
      return {
        target,
        isOwn: ref.ssh === undefined && workspace.owns(terminal),
        iconPath: new vscode.ThemeIcon(terminal.icon ?? 'terminal'),
        label: withoutIcons(titleOf(terminal)),
        description: withoutIcons(
          facts(collection || activityOf(terminal), shortPath(terminal.cwd, ref.ssh)),
        ),
      };
    })
    .sort(
      (a, b) => Number(b.isOwn) - Number(a.isOwn) || b.target.terminal.movedAt - a.target.terminal.movedAt,
    );
}
