import type { Happening, Notification } from '../protocol/attention-messages';
import { describeHappening } from '../protocol/happening-text';
import { inert } from '../protocol/text';
import { notifyDesktop } from '../system/desktop';
import { mask } from '../terminals/storage/masking';
import type { Terminal } from '../terminals/terminal';
import type { Windows } from './windows';

/** An agent may change its state, ring and send OSC 9 for one event. What comes this close together is one. */
const GATHER_MS = 300;
/** After a notification, a terminal's bells and alerts are only kept for its recap for this long. */
const QUIET_MS = 10_000;

function severityOf(news: Happening): Notification['severity'] {
  if (news.type === 'agent')
    return news.state === 'error' ? 'error' : news.state === 'waiting' ? 'warning' : 'info';
  return news.type !== 'alert' && news.exitCode ? 'error' : 'info';
}

type Pending =
  | { stage: 'gathering'; news: Happening; timer: NodeJS.Timeout }
  | { stage: 'desktop'; withdraw: AbortController }
  /** No window has the focus, and there is no desktop, as over SSH. */
  | { stage: 'held'; notification: Notification };

/** Delivers each notification once: to the focused window, else the desktop, else the next window to be focused. */
export class Notifier {
  private readonly pending = new Map<string, Pending>();
  private readonly notifiedAt = new WeakMap<Terminal, number>();

  constructor(private readonly windows: Windows) {}

  notify(terminal: Terminal, news: Happening): void {
    const earlier = this.pending.get(terminal.id);
    if (news.type === 'alert') {
      const gathered = earlier?.stage === 'gathering' ? earlier.news : undefined;
      if (gathered && (gathered.type !== 'alert' || gathered.text)) return;
      if (Date.now() - (this.notifiedAt.get(terminal) ?? 0) < QUIET_MS) return;
    }
    this.withdraw(terminal.id);
    const timer = setTimeout(() => void this.deliver(terminal, news), GATHER_MS);
    this.pending.set(terminal.id, { stage: 'gathering', news, timer });
  }

  withdraw(id: string): void {
    const pending = this.pending.get(id);
    this.pending.delete(id);
    if (pending?.stage === 'gathering') clearTimeout(pending.timer);
    if (pending?.stage === 'desktop') pending.withdraw.abort();
  }

  withdrawAll(): void {
    for (const id of this.pending.keys()) this.withdraw(id);
  }

  deliverHeld(): void {
    const { focused } = this.windows;
    for (const [id, pending] of this.pending) {
      if (!focused || pending.stage !== 'held') continue;
      this.pending.delete(id);
      focused('attention/notify', pending.notification);
    }
  }

  private async deliver(terminal: Terminal, news: Happening): Promise<void> {
    const { id } = terminal;
    // Desktops keep a history of notifications, and show them on a locked screen.
    const message = inert(mask(`${terminal.name}: ${describeHappening(news)}`));
    const notification = { terminal: id, message, severity: severityOf(news) };
    this.notifiedAt.set(terminal, Date.now());
    if (!this.windows.focused) {
      const withdraw = new AbortController();
      this.pending.set(id, { stage: 'desktop', withdraw });
      const outcome = await notifyDesktop('Holdfast', message, withdraw.signal);
      if (withdraw.signal.aborted) return;
      this.pending.delete(id);
      if (outcome === 'clicked')
        this.windows.bestFor(terminal.record.workspace)?.('attention/reveal', { terminal: id });
      if (outcome !== 'unavailable') return;
    }
    this.pending.set(id, { stage: 'held', notification });
    this.deliverHeld();
  }
}
