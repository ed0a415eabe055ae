// Tells each host what this window shows, and shows what the hosts send in return.
import * as vscode from 'vscode';
import type { Session } from '../../../ptyhost/client/session';
import type { Notification } from '../../../ptyhost/protocol/attention-messages';
import { activeRefs, keyOf } from '../../actions/targets';
import type { Machine } from '../../machines';
import { asText, logError, reportError } from '../../report';
import type { Services } from '../../services';
import { oneLine, subjectOf } from '../wording';
import { Gaze } from './gaze';

const SHOW = {
  info: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
};

function textFrom({ ssh }: Machine, message: string): string {
  return asText(oneLine(ssh === undefined ? message : `${ssh}: ${message}`));
}

async function reveal({ ssh }: Machine, id: string): Promise<void> {
  await vscode.commands.executeCommand('holdfast.open', { id, ssh });
}

export class Notifications implements vscode.Disposable {
  private readonly gaze: Gaze;
  private readonly told = new WeakMap<Session, string>();
  private readonly offered = new Set<string>();
  private readonly subscription: vscode.Disposable;

  constructor(private readonly services: Services) {
    this.gaze = new Gaze(services);
    this.subscription = vscode.Disposable.from(
      this.gaze,
      this.gaze.onDidChange(() => this.tellPresence()),
      vscode.window.onDidChangeWindowState(() => this.tellPresence()),
      vscode.window.onDidChangeActiveTerminal(() => this.offerInterrupted().catch(reportError)),
      services.machines.onDidChange(() => this.offerInterrupted().catch(reportError)),
      services.machines.onDidConnect(({ machine, session }) => this.listen(machine, session)),
    );
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private listen(machine: Machine, session: Session): void {
    const warn = async () => {
      for (const problem of await session.request('host/problems', {})) {
        void vscode.window.showWarningMessage(textFrom(machine, `Holdfast: ${problem}`));
      }
    };
    session.on('attention/notify', (notification) => this.notify(machine, notification).catch(reportError));
    session.on('attention/reveal', ({ terminal }) => reveal(machine, terminal).catch(reportError));
    session.on('host/problem', () => warn().catch(logError));
    warn().catch(logError);
    this.tellPresence();
  }

  private tellPresence(): void {
    const { machines, workspace } = this.services;
    const { focused } = vscode.window.state;
    const inView = this.gaze.showing;
    for (const {
      ssh,
      mirror: { session },
    } of machines.all) {
      const showing = inView.filter((ref) => ref.ssh === ssh).map(({ id }) => id);
      const presence = { workspace: workspace.key, focused, showing };
      if (!session || this.told.get(session) === JSON.stringify(presence)) continue;
      this.told.set(session, JSON.stringify(presence));
      session.request('attention/presence', presence).catch(logError);
    }
  }

  private async notify(machine: Machine, { terminal, message, severity }: Notification): Promise<void> {
    if (await SHOW[severity](textFrom(machine, message), 'Go to Terminal')) await reveal(machine, terminal);
  }

  /** Once for each terminal, when its tab is the active one. */
  private async offerInterrupted(): Promise<void> {
    const [ref] = activeRefs(this.services);
    const terminal = ref && this.services.machines.terminal(ref);
    if (!terminal?.interrupted || terminal.state !== 'running' || !ref) return;
    const key = `${keyOf(ref)} ${terminal.pid}`;
    if (this.offered.has(key)) return;
    this.offered.add(key);
    const message = asText(oneLine(`${subjectOf([terminal])} was running: ${terminal.interrupted}`));
    if (await vscode.window.showInformationMessage(message, 'Run Again…')) {
      await vscode.commands.executeCommand('holdfast.runAgain', ref);
    }
  }
}
