import { EventEmitter } from 'node:events';
import type { Duplex } from 'node:stream';
import { PROTOCOL } from '../protocol/build';
import { HoldfastError } from '../protocol/errors';
import { LIVE_VARIABLES } from '../protocol/live-variables';
import type { Events, HostInfo, Method, Notice, NoticeParams, Params, Result } from '../protocol/messages';
import type { Environment } from '../protocol/terminal';
import type { Peer } from '../wire/peer';

const LASTING_METHOD = /^(session|viewer)\//;

function ownLiveVariables(): Environment {
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => name in LIVE_VARIABLES),
  ) as Environment;
}

/** An authenticated connection to one host. */
export class Session {
  readonly closed: Promise<void>;
  private readonly events = new EventEmitter();

  constructor(
    private readonly peer: Peer,
    readonly host: HostInfo,
    /** The live variables of this client, as the host's machine sees it. */
    readonly environment: Environment = ownLiveVariables(),
  ) {
    this.closed = peer.closed;
    peer.onNotification((method, params) => this.events.emit(method, params));
  }

  async request<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    if (this.host.protocol !== PROTOCOL && !LASTING_METHOD.test(method)) {
      throw new HoldfastError(
        'ClientOutdated',
        `The running Holdfast (${this.host.version}) speaks protocol ${this.host.protocol}, not ${PROTOCOL}. ` +
          'Reload the window, or update this copy. Your terminals keep running.',
      );
    }
    return (await this.peer.request(method, params)) as Result<M>;
  }

  notify<N extends Notice>(method: N, params: NoticeParams<N>): void {
    this.peer.notify(method, params);
  }

  on<E extends keyof Events>(event: E, listener: (params: Events[E]) => void): void {
    this.events.on(event, listener);
  }

  forgetListeners(): void {
    this.events.removeAllListeners();
  }

  /** Gives up the stream, for another client to speak through. */
  surrender(): Duplex {
    return this.peer.surrender();
  }

  close(): void {
    this.peer.destroy();
  }
}
