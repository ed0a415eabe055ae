import * as vscode from 'vscode';
import { newTerminalId } from '../../ptyhost/client/create';
import type { TerminalInfo } from '../../ptyhost/protocol/terminal';
import type { Launchers } from '../launcher/launchers';
import type { Origin } from './tabs';

/** Opens tabs. Each is a launcher that comes back to ask for its terminal. */
export class Opener {
  private readonly plans = new Map<string, Origin>();

  constructor(private readonly launchers: Launchers) {}

  optionsForNew(): Promise<vscode.TerminalOptions> {
    return this.plan(newTerminalId(), 'created');
  }

  async openNew(location: vscode.TerminalOptions['location']): Promise<void> {
    vscode.window.createTerminal({ ...(await this.optionsForNew()), location }).show();
  }

  /** The API can split only a terminal that has not opened yet. VS Code's command also applies `splitCwd`. */
  async splitActive(): Promise<void> {
    const { shellPath: executable, shellArgs: args, env, iconPath: icon } = await this.optionsForNew();
    await vscode.commands.executeCommand('workbench.action.terminal.split', {
      config: { executable, args, env, icon },
    });
  }

  async open(terminal: TerminalInfo, origin: 'attached' | 'reopened'): Promise<vscode.Terminal> {
    const options = await this.plan(terminal.id, origin);
    // A name is fixed, so a terminal without one keeps a title that follows its program.
    return vscode.window.createTerminal({ ...options, name: terminal.named ? terminal.name : undefined });
  }

  /** Why a tab was opened for this terminal, if one is on its way. Answers once. */
  takePlan(terminal: string): Origin | undefined {
    const origin = this.plans.get(terminal);
    this.plans.delete(terminal);
    return origin;
  }

  private async plan(terminal: string, origin: Origin): Promise<vscode.TerminalOptions> {
    const { path, args, env, icon, color } = await this.launchers.forOrdinaryTerminal();
    this.plans.set(terminal, origin);
    return {
      shellPath: path,
      shellArgs: args,
      env: { ...env, HOLDFAST_TAB_TERMINAL: terminal },
      iconPath: icon ? new vscode.ThemeIcon(icon) : undefined,
      color: color ? new vscode.ThemeColor(color) : undefined,
    };
  }
}
