import { readdirSync, watch } from 'node:fs';
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { findHost } from '../ptyhost/client/find';
import { Link } from '../ptyhost/client/link';
import { Mirror } from '../ptyhost/client/mirror';
import type { Session } from '../ptyhost/client/session';
import { connectOverSsh, UNATTENDED } from '../ptyhost/client/ssh-route';
import { HoldfastError, messageOf } from '../ptyhost/protocol/errors';
import type { Method, Params, Result } from '../ptyhost/protocol/messages';
import type { TerminalInfo } from '../ptyhost/protocol/terminal';
import type { Host } from './host';
import { log } from './report';

const REMOTE_HOSTS = 'holdfast.remoteHosts';
/** Changes come in bursts, and a view is redrawn once for each. */
const GATHER_MS = 50;

/** Names a terminal in the arguments of commands. */
export interface TerminalRef {
  id: string;
  /** Absent for this machine. */
  ssh?: string;
}

export interface Machine {
  /** Absent for this machine. */
  readonly ssh?: string;
  readonly mirror: Mirror;
  request<M extends Method>(method: M, params: Params<M>): Promise<Result<M>>;
}

/** VS Code hands over a setting as it was typed, whatever its schema says. */
export function listedHosts(): string[] {
  const setting = vscode.workspace.getConfiguration().get<unknown>(REMOTE_HOSTS);
  return [setting].flat().filter((host) => typeof host === 'string');
}

function remoteMachine(ssh: string): Machine {
  // Were its host left to idle out, the next try would only start it again.
  const mirror = new Mirror(() => connectOverSsh(ssh, UNATTENDED, ['--again']), { keepsHostAlive: true });
  return {
    ssh,
    mirror,
    async request(method, params) {
      if (mirror.session) return mirror.session.request(method, params);
      throw new HoldfastError(
        'Unreachable',
        mirror.reach.kind === 'failed' ? mirror.reach.cause : `${ssh} is not connected yet.`,
      );
    },
  };
}

/** A live picture of the terminals on this machine, and on those that the user has listed. Starts no host by itself. */
export class Machines implements vscode.Disposable {
  readonly local: Machine;
  private remotes: Machine[] = [];
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly connected = new vscode.EventEmitter<{ machine: Machine; session: Session }>();
  private readonly subscriptions: vscode.Disposable[] = [this.changed, this.connected];
  private timer: NodeJS.Timeout | undefined;
  readonly onDidChange = this.changed.event;
  /** Fires for each new host, whose session needs its listeners and watches anew. */
  readonly onDidConnect = this.connected.event;

  constructor(private readonly host: Host) {
    const mirror = new Mirror(() => findHost(host.folder));
    this.local = this.follow({ mirror, request: (method, params) => host.request(method, params) });
    this.watchAddress();
    this.listRemotes();
    this.subscriptions.push(
      vscode.workspace.onDidChangeConfiguration(
        (event) => event.affectsConfiguration(REMOTE_HOSTS) && this.listRemotes(),
      ),
      vscode.window.onDidOpenTerminal(() => mirror.refresh()),
    );
  }

  get all(): Machine[] {
    return [this.local, ...this.remotes];
  }

  of({ ssh }: Pick<TerminalRef, 'ssh'>): Machine {
    const machine = this.all.find((each) => each.ssh === ssh);
    if (machine) return machine;
    throw new HoldfastError('Unreachable', `${ssh} is no longer listed in ${REMOTE_HOSTS}.`);
  }

  terminal(ref: TerminalRef): TerminalInfo | undefined {
    return this.all.find(({ ssh }) => ssh === ref.ssh)?.mirror.terminals.get(ref.id);
  }

  /** For a view, while it is visible: starts the host if there are records to show, and keeps it from idling out. */
  hold(): vscode.Disposable {
    const { folder, isStopped } = this.host;
    const link = new Link(folder);
    const stay = async () => {
      for (let session = await link.session(); ; session = await link.sessionAfter(session))
        void this.local.mirror.refresh();
    };
    if (!isStopped && (this.local.mirror.session || readdirSync(folder.terminals).length > 0))
      stay().catch((error) => log.debug(messageOf(error)));
    for (const { mirror } of this.remotes) void mirror.refresh();
    return new vscode.Disposable(() => link.close());
  }

  /** Fires `onDidChange` soon. */
  announce(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.changed.fire();
    }, GATHER_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    for (const { mirror } of this.all) mirror.close();
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private follow(machine: Machine): Machine {
    machine.mirror.events
      .on('changed', () => this.announce())
      .on('session', (session) => this.connected.fire({ machine, session }));
    void machine.mirror.refresh();
    return machine;
  }

  private watchAddress(): void {
    const { machine, address } = this.host.folder;
    const warn = (error: unknown) => log.warn(`Cannot watch for a host: ${messageOf(error)}`);
    try {
      const watcher = watch(
        machine,
        (_, name) => name === basename(address) && this.local.mirror.refresh(),
      ).on('error', warn);
      this.subscriptions.push({ dispose: () => watcher.close() });
    } catch (error) {
      warn(error);
    }
  }

  private listRemotes(): void {
    const listed = new Set(listedHosts());
    for (const { ssh = '', mirror } of this.remotes) if (!listed.has(ssh)) mirror.close();
    this.remotes = [...listed].map(
      (ssh) => this.remotes.find((each) => each.ssh === ssh) ?? this.follow(remoteMachine(ssh)),
    );
    this.announce();
  }
}
