import { setTimeout as delay } from 'node:timers/promises';
import { openConversation, openConversationIn, startAgent } from '../../client/agents';
import type { Link } from '../../client/link';
import { TabFile } from '../../client/tab-files';
import { HoldfastError, messageOf } from '../../protocol/errors';
import { type AgentWish, type Errand, NUDGE_SIGNAL } from '../../protocol/tab-order';
import { ttySize } from '../tty-surface';
import type { Reporter } from './reporter';
import type { Caller } from './waker';

const POLL_MS = 20;
/** The window sends a new tab's errand as it admits the tab, unless it dies just then. */
const PATIENCE_MS = 10_000;

/** Starts agents for the window, with the tab's own shell and environment. */
export class Errands {
  private readonly file: TabFile<'errand'>;
  private last: Promise<boolean> | undefined;

  constructor(
    private readonly link: Link,
    private readonly terminal: string,
    private readonly caller: Caller,
    private readonly reporter: Reporter,
  ) {
    this.file = new TabFile(link.folder, process.pid, 'errand');
    process.on(NUDGE_SIGNAL, () => this.look());
    this.look();
  }

  /** Waits for an errand, and says whether it started the terminal. */
  async first(): Promise<boolean> {
    const deadline = performance.now() + PATIENCE_MS;
    while (!this.last && performance.now() < deadline) await delay(POLL_MS);
    return (await this.last) ?? false;
  }

  /** Resolves when no errand is under way. */
  async finish(): Promise<void> {
    await this.last;
  }

  private look(): void {
    const errand = this.file.read();
    if (!errand) return;
    this.file.remove();
    this.last = this.run(errand);
  }

  private async run({ id, wish }: Errand): Promise<boolean> {
    try {
      await this.request(wish);
      this.reporter.tell({ errand: { id } });
      return true;
    } catch (error) {
      const kind = error instanceof HoldfastError ? error.kind : 'Internal';
      this.reporter.tell({ errand: { id, error: { kind, message: messageOf(error) } } });
      return false;
    }
  }

  private request(wish: AgentWish) {
    const tab = { ...this.caller, size: ttySize() };
    if ('terminal' in wish) return openConversationIn(this.link, { ...wish, ...tab });
    if ('conversation' in wish) return openConversation(this.link, { ...wish, ...tab }, this.terminal);
    return startAgent(this.link, { ...wish, ...tab }, this.terminal);
  }
}
