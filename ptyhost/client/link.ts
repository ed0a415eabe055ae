import { HoldfastError, isError } from '../protocol/errors';
import type { Method, Params, Result } from '../protocol/messages';
import type { StateFolder } from '../system/paths';
import { connect, reconnect } from './connect';
import type { Session } from './session';

/** A request that outlasts this many hosts in quick succession is probably what kills them. */
const MAX_QUICK_RETRIES = 20;
const QUICK_MS = 2000;

/** A way to a machine's host. */
export interface Route {
  connect(): Promise<Session>;
  /** After a session has ended. `closed` aborts when nobody waits any more. */
  reconnect(closed: AbortSignal): Promise<Session>;
}

/** A connection that outlives hosts. It connects when first used. */
export class Link {
  /** The live session, if there is one. */
  current: Session | undefined;
  private next: Promise<Session> | undefined;
  private readonly closing = new AbortController();

  constructor(
    readonly folder: StateFolder,
    private readonly route: Route = { connect: () => connect(folder), reconnect: () => reconnect(folder) },
  ) {}

  /** The live session, or a new one because the user asked for something. */
  session(): Promise<Session> {
    this.next ??= this.open(() => this.route.connect());
    return this.next;
  }

  /** The session that follows one that ended. Rejects after `holdfast stop`. */
  async sessionAfter(ended: Session): Promise<Session> {
    await ended.closed;
    this.next ??= this.open(() => this.route.reconnect(this.closing.signal));
    return this.next;
  }

  /** Sends it again to the next host if this one dies first. Every request is safe to repeat. */
  async request<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    let quickRetries = 0;
    for (let session = await this.session(); ; session = await this.sessionAfter(session)) {
      const sentAt = performance.now();
      try {
        return await session.request(method, params);
      } catch (error) {
        quickRetries = performance.now() - sentAt < QUICK_MS ? quickRetries + 1 : 0;
        if (
          !isError(error, 'Disconnected') ||
          this.closing.signal.aborted ||
          quickRetries > MAX_QUICK_RETRIES
        )
          throw error;
      }
    }
  }

  close(): void {
    this.closing.abort();
    this.next?.then(
      (session) => session.close(),
      () => undefined,
    );
  }

  private async open(opening: () => Promise<Session>): Promise<Session> {
    if (this.closing.signal.aborted)
      throw new HoldfastError('Disconnected', 'The link to the host was closed.');
    try {
      const session = await opening();
      void session.closed.then(() => {
        this.next = undefined;
        this.current = undefined;
      });
      this.current = session;
      return session;
    } catch (error) {
      this.next = undefined;
      throw error;
    }
  }
}
