import * as vscode from 'vscode';
import { newTerminalId } from '../../ptyhost/client/create';
import type { Showing } from '../../ptyhost/protocol/tab-order';
import type { TerminalInfo } from '../../ptyhost/protocol/terminal';
import type { LauncherProfile, Launchers } from '../launcher/launchers';
import type { Origin } from './tabs';

/** Why a tab is on its way, and what it is to show. */
export interface Plan extends Showing {
  origin: Origin;
  awaitsErrand?: boolean;
}

export type Look = Partial<Pick<TerminalInfo, 'name' | 'named' | 'icon' | 'color'>>;
type Location = vscode.TerminalOptions['location'];
export type Place = Pick<vscode.TerminalOptions, 'location' | 'cwd'>;
export type Open = (plan: Plan, look: Look, place: Place) => vscode.Terminal;

/** Opens tabs. Each is a launcher that comes back to ask for its terminal. */
export class Opener {
  private readonly plans = new Map<string, Plan>();
  private readonly opened = new WeakMap<vscode.Terminal, string>();

  constructor(private readonly launchers: Launchers) {}

  async optionsForNew(): Promise<vscode.TerminalOptions> {
    return this.plan(await this.launchers.forOrdinaryTerminal(), {
      terminal: newTerminalId(),
      origin: 'created',
    });
  }

  async openNew(location: Location): Promise<void> {
    vscode.window.createTerminal({ ...(await this.optionsForNew()), location }).show();
  }

  /** The API can split only a terminal that has not opened yet. VS Code's command also applies `splitCwd`. */
  async splitActive(): Promise<void> {
    const { shellPath: executable, shellArgs: args, env, iconPath: icon } = await this.optionsForNew();
    await vscode.commands.executeCommand('workbench.action.terminal.split', {
      config: { executable, args, env, icon },
    });
  }

  /** The function waits for nothing, so that a whole group of panes can be opened in one tick. */
  async ready(): Promise<Open> {
    const profile = await this.launchers.forOrdinaryTerminal();
    return (plan, look, place) => {
      const view = vscode.window.createTerminal({ ...this.plan(profile, plan, look), ...place });
      this.opened.set(view, plan.terminal);
      return view;
    };
  }

  /** The tab that has been opened for this terminal, even if its launcher has not asked yet. */
  viewFor(terminal: string): vscode.Terminal | undefined {
    if (!this.plans.has(terminal)) return undefined;
    return vscode.window.terminals.find((view) => this.opened.get(view) === terminal);
  }

  /** Answers once. */
  takePlan(terminal: string): Plan | undefined {
    const plan = this.plans.get(terminal);
    this.plans.delete(terminal);
    return plan;
  }

  private plan(profile: LauncherProfile, plan: Plan, look: Look = {}): vscode.TerminalOptions {
    this.plans.set(plan.terminal, plan);
    const icon = look.icon ?? profile.icon;
    const color = look.color
      ? `terminal.ansi${look.color.replace(/^./, (first) => first.toUpperCase())}`
      : profile.color;
    return {
      // A name is fixed, so a terminal without one keeps a title that follows its program.
      name: look.named ? look.name : undefined,
      shellPath: profile.path,
      shellArgs: profile.args,
      env: { ...profile.env, HOLDFAST_TAB_TERMINAL: plan.terminal },
      iconPath: icon ? new vscode.ThemeIcon(icon) : undefined,
      color: color ? new vscode.ThemeColor(color) : undefined,
    };
  }
}
