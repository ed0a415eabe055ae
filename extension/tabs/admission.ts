import * as vscode from 'vscode';
import { newTerminalId } from '../../ptyhost/client/create';
import { type Host, isOpen } from '../host';
import type { Answer, LaunchRequest } from '../launcher/requests';
import type { Arrivals } from '../layout/arrivals';
import type { LayoutStore, RememberedTab } from '../layout/store';
import type { Workspace } from '../workspace';
import type { Closer } from './closer';
import type { Opener, Plan } from './opener';
import type { Tab, Tabs } from './tabs';
import { isEditorsOwn } from './views';

type Decision = Plan | 'plain' | 'leave';

const fresh = (): Decision => ({ terminal: newTerminalId(), origin: 'created' });

/** Decides whose terminal a tab shows, when its launcher asks. */
export class Admission {
  constructor(
    private readonly host: Host,
    private readonly tabs: Tabs,
    private readonly workspace: Workspace,
    private readonly opener: Opener,
    private readonly store: LayoutStore,
    private readonly arrivals: Arrivals,
    private readonly closer: Closer,
  ) {}

  async answer(view: vscode.Terminal, request: LaunchRequest): Promise<Answer> {
    const decision = await this.decide(view, request);
    if (typeof decision === 'string') return decision;
    const { terminal, ssh, readOnly, origin, awaitsErrand } = decision;
    // A reopened tab that comes second gives way to the one that VS Code brought back.
    if (origin === 'reopened' && (this.tabs.showing(terminal)?.view ?? view) !== view) return 'leave';
    this.tabs.add({ view, terminal, ssh, readOnly, origin, pid: request.pid, nonce: request.nonce });
    const create = origin === 'created' ? { workspace: this.workspace.key } : undefined;
    const resumesAgents = vscode.workspace.getConfiguration().get('holdfast.resumeAgents', true);
    return { terminal, ssh, readOnly, create, awaitsErrand, resumesAgents };
  }

  private async decide(view: vscode.Terminal, { terminal, nonce }: LaunchRequest): Promise<Decision> {
    const tab = this.tabs.of(view);
    if (tab) return this.relaunch(tab);

    const plan = terminal && this.opener.takePlan(terminal);
    // In a remote window, VS Code leaves a terminal from the + menu in the background.
    if (plan && plan.origin === 'created') view.show();
    if (plan) return plan;

    const earlier = this.store.earlier.tabs.find((each) => nonce && each.nonce === nonce);
    if (earlier && (await this.lacksLook(earlier)) && (await this.arrivals.isStray(view))) return 'leave';
    if (earlier) return this.revive(earlier);
    if (terminal) return this.revive(this.store.remembered(terminal) ?? { terminal, nonce });

    if (!isEditorsOwn(view)) return 'plain';
    if (await this.arrivals.isStray(view)) return 'leave';
    // VS Code names a terminal in advance only for a tool, or for an extension that runs elsewhere.
    return view.creationOptions.name ? 'plain' : fresh();
  }

  /** The user relaunches a tab to get a new shell. VS Code does it to an untouched tab whose variables changed. */
  private relaunch(tab: Tab): Decision {
    if (tab.origin !== 'created' && !tab.view.state.isInteractedWith) return tab;
    this.closer.closedByUser(tab);
    return fresh();
  }

  /**
   * After a crash, an editor tab comes back with its nonce, but without name, icon and colour. Only a new tab can
   * be given those, and the others are replaced with it so that they stay in order.
   */
  private async lacksLook({ terminal }: RememberedTab): Promise<boolean> {
    const editors = this.store.earlier.arrangement.editors.flat();
    if (!editors.includes(terminal)) return false;
    const records = await this.arrivals.whileReviving(Promise.all(editors.map((id) => this.host.find(id))));
    return records.some(
      (record) => record && isOpen(record) && (record.named || record.icon || record.color),
    );
  }

  private async revive({ terminal, ssh, readOnly }: RememberedTab): Promise<Decision> {
    const plan: Plan = { terminal, ssh, readOnly, origin: 'returned' };
    if (ssh) return plan;
    const record = await this.arrivals.whileReviving(this.host.find(terminal));
    return record && isOpen(record) ? plan : 'leave';
  }
}
