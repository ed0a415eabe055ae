import type { Foreground } from '../system/process-table';
import { processes } from '../system/processes';

/** Until it runs its program, a new process has the folder and arguments of the keeper, or on macOS of its helper. */
const STILL_STARTING = /\/(keeper\.js --pty-keeper|spawn-helper)( |$)/;

export interface Watched {
  readonly pid: number | null;
  seeForeground(foreground: Foreground): Promise<void>;
}

/** Looks at what runs on a terminal soon after it has printed. Quiet terminals cost nothing. */
export class ForegroundWatch {
  private stale = new Set<Watched>();
  /** Due for a second look, since the first may come between a shell's last output and its command's start. */
  private settling = new Set<Watched>();
  private timer: NodeJS.Timeout | undefined;

  markStale(terminal: Watched): void {
    this.stale.add(terminal);
    this.schedule();
  }

  /** They stay marked, since a command that was just entered may not have started yet. */
  refreshStale(): Promise<void> {
    return this.refresh([...new Set([...this.stale, ...this.settling])]);
  }

  async refresh(terminals: Watched[]): Promise<void> {
    const foregrounds = await processes.foregrounds(terminals.flatMap(({ pid }) => pid ?? []));
    const show = (terminal: Watched) => {
      const foreground = foregrounds.get(terminal.pid ?? 0);
      if (!foreground) return;
      if (STILL_STARTING.test(foreground.argv.join(' '))) return this.markStale(terminal);
      return terminal.seeForeground(foreground);
    };
    await Promise.all(terminals.map(show));
  }

  private schedule(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      void this.refreshStale();
      [this.settling, this.stale] = [this.stale, new Set()];
      if (this.settling.size > 0) this.schedule();
    }, processes.refreshMs).unref();
  }
}
