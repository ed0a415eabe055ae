import type * as vscode from 'vscode';
import type { Session } from '../../../ptyhost/client/session';
import type { Recap } from '../../../ptyhost/protocol/attention-messages';
import { isActive, type Target, targetsOn } from '../../actions/targets';
import type { Machine, Machines } from '../../machines';
import { logError } from '../../report';

export interface News {
  target: Target;
  recap: Recap;
}

const waits = ({ target }: News) => Number(target.terminal.agent?.state === 'waiting');
const latestOf = ({ recap }: News) => recap.happenings.at(-1)?.at ?? 0;

/** What has happened in each terminal since a person last saw it. */
export class Recaps implements vscode.Disposable {
  private readonly byMachine = new WeakMap<Machine, Map<string, Recap>>();
  private readonly subscription: vscode.Disposable;

  constructor(private readonly machines: Machines) {
    this.subscription = machines.onDidConnect(({ machine, session }) =>
      this.follow(machine, session).catch(logError),
    );
  }

  /** Waiting agents first, and then the latest. */
  get all(): News[] {
    const newsOn = (machine: Machine) =>
      [...(this.byMachine.get(machine)?.values() ?? [])].flatMap((recap) => {
        const terminal = machine.mirror.terminals.get(recap.id);
        return targetsOn(machine, terminal && isActive(terminal) ? [terminal] : []).map((target) => ({
          target,
          recap,
        }));
      });
    return this.machines.all.flatMap(newsOn).sort((a, b) => waits(b) - waits(a) || latestOf(b) - latestOf(a));
  }

  async markAllSeen(): Promise<void> {
    for (const machine of new Set(this.all.map(({ target }) => target.machine))) {
      await machine.request('attention/recap', { markSeen: true });
      this.byMachine.get(machine)?.clear();
    }
    this.machines.announce();
  }

  async markSeen(targets: Target[]): Promise<void> {
    for (const { machine, ref } of targets) {
      await machine.request('attention/recap', { terminal: ref.id, markSeen: true });
      this.byMachine.get(machine)?.delete(ref.id);
    }
    this.machines.announce();
  }

  dispose(): void {
    this.subscription.dispose();
  }

  private async follow(machine: Machine, session: Session): Promise<void> {
    const recaps = new Map<string, Recap>();
    const take = (recap: Recap) => {
      if (recap.unreadOutput || recap.happenings.length > 0) recaps.set(recap.id, recap);
      else recaps.delete(recap.id);
      this.machines.announce();
    };
    session.on('attention/recap', take);
    (await session.request('attention/recap', {})).forEach(take);
    this.byMachine.set(machine, recaps);
    this.machines.announce();
  }
}
