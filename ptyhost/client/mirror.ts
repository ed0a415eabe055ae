import { EventEmitter } from 'node:events';
import { isError, messageOf } from '../protocol/errors';
import type { TerminalInfo } from '../protocol/terminal';
import type { Session } from './session';

const FIRST_RETRY_MS = 1000;
const MAX_RETRY_MS = 60_000;

export type Reach =
  | { kind: 'connecting' | 'absent' }
  | { kind: 'live'; session: Session }
  | { kind: 'failed'; error: unknown; cause: string };

/** A copy of one host's terminals that follows it. It outlasts any host. */
export class Mirror {
  /** `changed` names a terminal, or nothing when any may have changed. `session` is for adding listeners. */
  readonly events = new EventEmitter<{ changed: [id?: string]; session: [Session] }>().setMaxListeners(0);
  /** While no host is there, the last that was known. */
  terminals = new Map<string, TerminalInfo>();
  reach: Reach = { kind: 'absent' };
  private attempt: Promise<void> | undefined;
  private isStale = false;
  private retryMs = FIRST_RETRY_MS;
  private timer: NodeJS.Timeout | undefined;
  private closed = false;

  constructor(
    private readonly find: () => Promise<Session | undefined>,
    private readonly options = { keepsHostAlive: false },
  ) {}

  get session(): Session | undefined {
    return this.reach.kind === 'live' ? this.reach.session : undefined;
  }

  /** Looks for the host now, unless it is connected. Never rejects: `reach` tells how it went. */
  refresh(): Promise<void> {
    if (this.session || this.closed) return Promise.resolve();
    this.isStale = true;
    this.attempt ??= this.connect();
    return this.attempt;
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.timer);
    this.session?.close();
  }

  private async connect(): Promise<void> {
    clearTimeout(this.timer);
    if (this.reach.kind === 'absent') this.reach = { kind: 'connecting' };
    // A host may appear just after a search for one has begun.
    while (this.isStale && !this.session && !this.closed) {
      this.isStale = false;
      this.reach = await this.open();
    }
    this.attempt = undefined;
    const { session, reach } = this;
    if (this.closed) return session?.close();
    if (session) this.events.emit('session', session);
    this.events.emit('changed');
    if (reach.kind !== 'failed' || isError(reach.error, 'ClientOutdated')) return;
    this.timer = setTimeout(() => void this.refresh(), this.retryMs).unref();
    this.retryMs = Math.min(this.retryMs * 2, MAX_RETRY_MS);
  }

  private async open(): Promise<Reach> {
    let session: Session | undefined;
    try {
      session = await this.find();
      if (!session) return { kind: 'absent' };
      await this.follow(session);
      this.retryMs = FIRST_RETRY_MS;
      return { kind: 'live', session };
    } catch (error) {
      session?.close();
      return { kind: 'failed', error, cause: messageOf(error) };
    }
  }

  private async follow(session: Session): Promise<void> {
    session.on('terminal/changed', (terminal) => {
      this.terminals.set(terminal.id, terminal);
      this.events.emit('changed', terminal.id);
    });
    session.on('terminal/removed', ({ id }) => {
      this.terminals.delete(id);
      this.events.emit('changed', id);
    });
    if (!this.options.keepsHostAlive) await session.request('host/letIdle', {});
    const terminals = await session.request('terminal/watch', { all: true });
    this.terminals = new Map(terminals.map((terminal) => [terminal.id, terminal]));
    void session.closed.then(() => {
      this.reach = { kind: 'absent' };
      void this.refresh();
    });
  }
}
