import * as vscode from 'vscode';
import type { Session } from '../../ptyhost/client/session';
import type { Recap } from '../../ptyhost/protocol/attention-messages';
import { messageOf } from '../../ptyhost/protocol/errors';
import type { Events } from '../../ptyhost/protocol/messages';
import type { TerminalInfo } from '../../ptyhost/protocol/terminal';
import type { Machine, TerminalRef } from '../machines';
import { log } from '../report';
import type { Services } from '../services';
import { cardOf, keyOf } from './cards';
import type { Card, MachineState, ToPage } from './messages';

/** Recaps come in bursts, as when many terminals print at once. */
const GATHER_MS = 50;

interface Sent {
  ref: TerminalRef;
  terminal: TerminalInfo;
  recap: Recap | undefined;
}

function stateOf({ ssh = '', mirror: { reach } }: Machine): MachineState {
  if (reach.kind === 'failed') return { name: ssh, reach: 'unreachable', cause: reach.cause };
  return { name: ssh, reach: reach.kind === 'connecting' ? 'connecting' : 'reached' };
}

/** Keeps the page's cards and previews up to date. While it is stopped, it asks nothing of any host. */
export class Feed implements vscode.Disposable {
  private showing: { post(message: ToPage): void; hold: vscode.Disposable } | undefined;
  private sent = new Map<string, Sent>();
  private inView: string[] = [];
  private readonly recaps = new Map<string, Recap>();
  private readonly subscriptions: vscode.Disposable;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly services: Services) {
    const { machines } = services;
    for (const { ssh, mirror } of machines.all) if (mirror.session) this.listen(mirror.session, ssh);
    this.subscriptions = vscode.Disposable.from(
      machines.onDidChange(() => this.sendDesk()),
      machines.onDidConnect(({ machine, session }) => {
        this.listen(session, machine.ssh);
        if (this.showing) this.catchUp(machine);
      }),
    );
  }

  start(post: (message: ToPage) => void): void {
    const { machines } = this.services;
    // A page that has loaded anew has no screens, and a host sends them only when a watch begins.
    this.stop();
    this.showing = { post, hold: machines.hold() };
    this.sendDesk({ isWhole: true });
    for (const machine of machines.all) this.catchUp(machine);
  }

  stop(): void {
    if (!this.showing) return;
    this.showing.hold.dispose();
    this.showing = undefined;
    for (const machine of this.services.machines.all) this.watchScreens(machine);
  }

  preview(keys: string[]): void {
    this.inView = keys;
    if (this.showing) for (const machine of this.services.machines.all) this.watchScreens(machine);
  }

  /** The terminal behind one of the page's cards. */
  refOf(key: string): TerminalRef {
    const sent = this.sent.get(key);
    if (!sent) throw new Error('That terminal is no longer in the overview.');
    return sent.ref;
  }

  dispose(): void {
    this.stop();
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  private listen(session: Session, ssh: string | undefined): void {
    session.on('preview/screen', ({ id, ...screen }: Events['preview/screen']) =>
      this.showing?.post({ type: 'screen', key: keyOf(id, ssh), screen }),
    );
    session.on('attention/recap', (recap) => {
      if (!this.showing) return;
      this.recaps.set(keyOf(recap.id, ssh), recap);
      this.timer ??= setTimeout(() => {
        this.timer = undefined;
        this.sendDesk();
      }, GATHER_MS);
    });
  }

  private catchUp(machine: Machine): void {
    const { ssh, mirror } = machine;
    this.watchScreens(machine);
    mirror.session?.request('attention/recap', {}).then((recaps) => {
      for (const id of mirror.terminals.keys()) this.recaps.delete(keyOf(id, ssh));
      for (const recap of recaps) this.recaps.set(keyOf(recap.id, ssh), recap);
      this.sendDesk();
    }, noteFailure);
  }

  private watchScreens({ ssh, mirror }: Machine): void {
    const refs = this.showing ? this.inView.flatMap((key) => this.sent.get(key)?.ref ?? []) : [];
    const terminals = refs.filter((ref) => ref.ssh === ssh).map(({ id }) => id);
    mirror.session?.request('preview/watch', { terminals }).catch(noteFailure);
  }

  /** A mirror replaces the object of a terminal that changes, so only those cards are made and sent again. */
  private sendDesk({ isWhole = false } = {}): void {
    if (!this.showing) return;
    const { machines, workspace } = this.services;
    const before = this.sent;
    const changed: Card[] = [];
    this.sent = new Map();
    for (const { ssh, mirror } of machines.all) {
      for (const terminal of mirror.terminals.values()) {
        if (terminal.collection !== 'active') continue;
        const key = keyOf(terminal.id, ssh);
        const [last, recap] = [before.get(key), this.recaps.get(key)];
        this.sent.set(key, { ref: { id: terminal.id, ...(ssh && { ssh }) }, terminal, recap });
        if (!isWhole && last?.terminal === terminal && last.recap === recap) continue;
        const ownWorkspace = !ssh && workspace.owns(terminal) ? workspace.key : undefined;
        changed.push(cardOf(terminal, { ssh, recap, ownWorkspace }));
      }
    }
    const removed = [...before.keys()].filter((key) => !this.sent.has(key));
    for (const key of removed) this.recaps.delete(key);
    this.showing.post({ type: 'desk', isWhole, machines: machines.all.map(stateOf), changed, removed });
  }
}

/** A host that has gone is asked again when the next one connects. */
function noteFailure(error: unknown): void {
  log.debug(`Overview: ${messageOf(error)}`);
}
