// An exit is not intent. As a machine goes down, programs exit before Holdfast does, some with code 0 or 1.
// So an exit is provisional until the machine has run on, and one that still is at the next start was a loss.
// That goes for a terminal's process, and for an agent within it.
import type { Terminal } from './terminal';

const RUN_ON_MS = 60_000;

export class Shutdowns {
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly terminals: () => Terminal[]) {}

  /** At a start after everything went down at once. */
  markLost(): void {
    for (const terminal of this.terminals()) {
      const { ending, agent } = terminal.record;
      if (ending?.provisional)
        void terminal.update({ ending: { ...ending, reason: 'lost', provisional: undefined } });
      if (agent?.exitedAt) void terminal.update({ agent: { ...agent, exitedAt: undefined } });
    }
  }

  /** Confirms each exit once it is old enough. */
  watch(): void {
    if (this.timer) return;
    const exits = this.terminals().flatMap(({ record: { ending, agent } }) => [
      ending?.provisional ? ending.at : Infinity,
      agent?.exitedAt ?? Infinity,
    ]);
    const oldest = exits.reduce((a, b) => Math.min(a, b), Infinity);
    if (oldest === Infinity) return;
    const confirmDue = () => {
      this.timer = undefined;
      this.confirm(Date.now() - RUN_ON_MS);
      this.watch();
    };
    this.timer = setTimeout(
      confirmDue,
      Math.min(RUN_ON_MS, Math.max(0, oldest + RUN_ON_MS - Date.now())),
    ).unref();
  }

  confirm(until = Infinity): void {
    for (const terminal of this.terminals()) {
      const { ending, agent } = terminal.record;
      if (ending?.provisional && ending.at <= until)
        void terminal.update({ ending: { ...ending, provisional: undefined } });
      if (agent?.exitedAt && agent.exitedAt <= until) void terminal.update({ agent: null });
    }
  }
}
