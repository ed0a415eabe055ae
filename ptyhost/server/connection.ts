import type { Socket } from 'node:net';
import type * as z from 'zod';
import { HoldfastError } from '../protocol/errors';
import { GREETING_TIMEOUT_MS, MAX_GREETING_BYTES, MAX_MESSAGE_BYTES } from '../protocol/limits';
import {
  type HostInfo,
  type Method,
  type Notice,
  type NoticeParams,
  notices,
  type Params,
  type Result,
  requests,
} from '../protocol/messages';
import { type Log, traceOf } from '../system/log';
import type { Emit } from '../terminals/viewing/viewer';
import type { Address } from '../wire/address';
import { Peer } from '../wire/peer';
import { isProof, type Nonces, prove, randomToken } from '../wire/proof';

/** An authenticated client, as its handlers see it. */
export interface Client {
  emit: Emit;
  /** Aborts when the connection ends. */
  gone: AbortSignal;
}

type Greeting = 'session/hello' | 'session/authenticate';
export type Handlers = {
  [M in Exclude<Method, Greeting>]: (params: Params<M>) => Result<M> | Promise<Result<M>>;
} & { [N in Notice]: (params: NoticeParams<N>) => void };

export interface Welcome {
  address: Address;
  info: HostInfo;
  log: Log;
  admit(client: Client): Handlers;
}

type Stage = { kind: 'new' } | { kind: 'greeted'; nonces: Nonces } | { kind: 'admitted'; handlers: Handlers };

function parse<Schema extends z.ZodType>(schema: Schema, params: unknown): z.infer<Schema> {
  const { data, error } = schema.safeParse(params ?? {});
  if (!error) return data;
  const [issue] = error.issues;
  throw new HoldfastError(
    'InvalidParams',
    `Invalid ${issue?.path.join('.') || 'parameters'}: ${issue?.message}.`,
  );
}

/** One socket to the host: the greeting, then validated messages to their handlers. */
export class Connection {
  readonly peer: Peer;
  private stage: Stage = { kind: 'new' };
  private readonly gone = new AbortController();
  private readonly greetingTimer: NodeJS.Timeout;

  constructor(
    socket: Socket,
    private readonly welcome: Welcome,
  ) {
    this.peer = new Peer(socket, MAX_GREETING_BYTES);
    this.peer.onRequest((method, params) => this.answer(method, params));
    this.peer.onNotification((method, params) => this.take(method, params));
    this.greetingTimer = setTimeout(
      () => this.peer.refuse(new HoldfastError('NotAuthenticated', 'The greeting took too long.')),
      GREETING_TIMEOUT_MS,
    );
    void this.peer.closed.then(() => {
      clearTimeout(this.greetingTimer);
      this.gone.abort();
    });
  }

  get isAdmitted(): boolean {
    return this.stage.kind === 'admitted';
  }

  private async answer(method: string, params: unknown): Promise<unknown> {
    if (this.stage.kind !== 'admitted') return this.greet(method, params);
    if (!Object.hasOwn(requests, method) || !Object.hasOwn(this.stage.handlers, method)) {
      throw new HoldfastError(
        'UnknownMethod',
        `The host has no method ${JSON.stringify(method.slice(0, 100))}.`,
      );
    }
    const name = method as Exclude<Method, Greeting>;
    try {
      return await this.stage.handlers[name](parse(requests[name].params, params) as never);
    } catch (error) {
      if (!(error instanceof HoldfastError) && !this.gone.signal.aborted) {
        this.welcome.log(`${method} failed: ${traceOf(error)}`);
      }
      throw error;
    }
  }

  /** A notice has no answer to carry an error, so a bad one is dropped. */
  private take(method: string, params: unknown): void {
    if (this.stage.kind !== 'admitted' || !Object.hasOwn(notices, method)) return;
    const name = method as Notice;
    const { data } = notices[name].safeParse(params);
    if (data) this.stage.handlers[name](data as never);
  }

  private greet(method: string, params: unknown): Result<Greeting> {
    const { address, info } = this.welcome;
    if (this.stage.kind === 'new' && method === 'session/hello') {
      const nonces = { client: parse(requests[method].params, params).nonce, host: randomToken() };
      this.stage = { kind: 'greeted', nonces };
      return { nonce: nonces.host, proof: prove('host', address, nonces) };
    }
    if (this.stage.kind !== 'greeted' || method !== 'session/authenticate') {
      throw this.turnAway('Send session/hello and session/authenticate first.');
    }
    if (!isProof(parse(requests[method].params, params).proof, 'client', address, this.stage.nonces)) {
      throw this.turnAway('The proof does not match the secret in the address file.');
    }
    clearTimeout(this.greetingTimer);
    this.peer.maxMessageBytes = MAX_MESSAGE_BYTES;
    const client = {
      emit: (event: string, body: object) => this.peer.notify(event, body),
      gone: this.gone.signal,
    };
    this.stage = { kind: 'admitted', handlers: this.welcome.admit(client) };
    return info;
  }

  private turnAway(cause: string): HoldfastError {
    this.stage = { kind: 'new' };
    // After the error has been written.
    setImmediate(() => this.peer.end());
    return new HoldfastError('NotAuthenticated', cause);
  }
}
