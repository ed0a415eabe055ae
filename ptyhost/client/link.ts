import { HoldfastError, isError } from '../protocol/errors';
import type { Method, Params, Result } from '../protocol/messages';
import type { StateFolder } from '../system/paths';
import { connect, reconnect } from './connect';
import type { Session } from './session';

/** A request that outlasts this many hosts in quick succession is probably what kills them. */
const MAX_QUICK_RETRIES = 20;
const QUICK_MS = 2000;

/** A connection that outlives hosts. It connects when first used. */
export class Link {
  /** The live session, if there is one. */
  current: Session | undefined;
  private next: Promise<Session> | undefined;
  private closed = false;

  constructor(
    readonly folder: StateFolder,
    private readonly onSession?: (session: Session) => void,
  ) {}

  /** The live session, or a new one because the user asked for something. */
  session(): Promise<Session> {
    this.next ??= this.open(connect);
    return this.next;
  }

  /** The session that follows one that ended. Rejects after `holdfast stop`. */
  async sessionAfter(ended: Session): Promise<Session> {
    await ended.closed;
    this.next ??= this.open(reconnect);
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
        if (!isError(error, 'Disconnected') || this.closed || quickRetries > MAX_QUICK_RETRIES) throw error;
      }
    }
  }

  close(): void {
    this.closed = true;
    this.next?.then(
      (session) => session.close(),
      () => undefined,
    );
  }

  private async open(opening: typeof connect): Promise<Session> {
    if (this.closed) throw new HoldfastError('Disconnected', 'The link to the host was closed.');
    try {
      const session = await opening(this.folder);
      void session.closed.then(() => {
        this.next = undefined;
        this.current = undefined;
      });
      this.current = session;
      this.onSession?.(session);
      return session;
    } catch (error) {
      this.next = undefined;
      throw error;
    }
  }
}
