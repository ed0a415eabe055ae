import type { Socket } from 'node:net';
import { HoldfastError } from '../../protocol/errors';
import type { FromKeeper, ToKeeper } from '../../protocol/keeper';
import { readFrames, writeFrame } from '../../wire/frames';

export type Hello = Extract<FromKeeper, { type: 'hello' }>;
export type PtyMessage = Exclude<FromKeeper, Hello> | { type: 'keeperLost' };
export type PtyListener = (message: PtyMessage, body: Buffer) => void;

/** The host's connection to one keeper. */
export class KeeperLink {
  readonly closed: Promise<void>;
  private readonly listeners = new Map<string, PtyListener>();

  /** Undefined if the keeper leaves before it has said hello. */
  static greet(socket: Socket): Promise<KeeperLink | undefined> {
    return new Promise((resolve) => {
      let link: KeeperLink | undefined;
      socket.on('close', () => resolve(undefined));
      const handle = (message: FromKeeper, body: Buffer) => {
        if (message.type !== 'hello') return link?.listeners.get(message.pty)?.(message, body);
        link = new KeeperLink(socket, message);
        resolve(link);
      };
      readFrames(socket, handle, ({ type }) => type === 'output');
    });
  }

  private constructor(
    private readonly socket: Socket,
    readonly hello: Hello,
  ) {
    this.closed = new Promise((resolve) => {
      socket.on('close', () => {
        resolve();
        for (const listener of this.listeners.values()) listener({ type: 'keeperLost' }, Buffer.alloc(0));
      });
    });
  }

  listen(pty: string, listener: PtyListener): void {
    if (this.socket.destroyed) throw new HoldfastError('KeeperNeeded', 'The keeper has left.');
    this.listeners.set(pty, listener);
  }

  send(message: ToKeeper, body?: Buffer): void {
    writeFrame(this.socket, message, body);
  }

  release(pty: string): void {
    this.listeners.delete(pty);
    this.send({ type: 'release', pty });
  }

  /** Resolves once all that was sent has left this process. */
  flush(): Promise<void> {
    return new Promise((resolve) => this.socket.write('', () => resolve()));
  }
}
