import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { messageOf } from '../protocol/errors';
import type { ToKeeper } from '../protocol/keeper';
import { startDaemon } from '../system/daemon';
import type { Log } from '../system/log';
import { postponeCollection } from '../system/memory';
import { prepareStateFolder, type StateFolder } from '../system/paths';
import { readFrames, writeFrame } from '../wire/frames';
import { HostReviver } from './host-reviver';
import { type Follower, KeptPty } from './kept-pty';
import { RightOfWay } from './right-of-way';

/** Unsent output past which a program waits for the host. Small, as every other terminal's echo queues behind it. */
const MAX_UNSENT_BYTES = 256 * 1024;
/** An empty keeper stays this long, in case another terminal follows. */
const LINGER_MS = 10_000;

/** Holds ptys for whichever host connected last. */
export class Keeper {
  private readonly ptys = new Map<string, KeptPty>();
  private readonly server = createServer((socket) => this.serve(socket));
  private readonly linger = setTimeout(() => this.leaveIfEmpty(), LINGER_MS).unref();
  private readonly rightOfWay = new RightOfWay();
  private readonly reviver: HostReviver;
  private host: Socket | undefined;

  constructor(
    private readonly folder: StateFolder,
    private readonly path: string,
    private readonly context: string,
    private readonly log: Log,
  ) {
    this.reviver = new HostReviver(() => this.startHost(), log);
  }

  async listen(): Promise<void> {
    await once(this.server.listen(this.path), 'listening');
  }

  private async startHost(): Promise<void> {
    if (!existsSync(this.path)) {
      this.server.close();
      prepareStateFolder(this.folder);
      await this.listen();
    }
    await startDaemon(this.folder, 'host');
  }

  private serve(socket: Socket): void {
    this.dropHost();
    this.host = socket;
    this.reviver.hostConnected();
    const follower: Follower = {
      send: (message, body) => writeFrame(socket, message, body),
      get isCongested() {
        return socket.writableLength > MAX_UNSENT_BYTES;
      },
    };
    readFrames<ToKeeper>(socket, (message, body) => this.handle(message, body, follower));
    socket.on('drain', () => {
      for (const pty of this.ptys.values()) pty.regulate();
    });
    socket.on('error', () => socket.destroy());
    socket.on('close', () => {
      if (this.host !== socket) return;
      this.dropHost();
      if (!this.leaveIfEmpty()) this.reviver.hostLost();
    });
    const ptys = [...this.ptys.values()].map((pty) => pty.summary);
    follower.send({ type: 'hello', context: this.context, directory: __dirname, ptys });
  }

  private dropHost(): void {
    this.host?.destroy();
    this.host = undefined;
    for (const pty of this.ptys.values()) pty.unfollow();
  }

  private handle(message: ToKeeper, body: Buffer, host: Follower): void {
    const pty = this.ptys.get(message.pty ?? '');
    switch (message.type) {
      case 'handingOver':
        this.reviver.expectSuccessor();
        break;
      case 'spawn':
        this.spawn(message, host);
        break;
      case 'follow':
        pty?.follow(host, { replay: true });
        break;
      case 'rebuilt':
        pty?.markRebuilt();
        break;
      case 'checkpoint':
        pty?.checkpoint(message.point, body);
        break;
      case 'input':
        if (message.typed) {
          this.rightOfWay.typedIn(message.pty);
          postponeCollection();
        }
        pty?.input.add(message.sender, message.sequence, body, () =>
          host.send({ type: 'accepted', pty: message.pty }),
        );
        break;
      case 'resize':
        pty?.resize(message.size);
        break;
      case 'end':
        pty?.end(message.groups);
        break;
      case 'release':
        this.ptys.delete(message.pty);
        this.linger.refresh();
        break;
    }
  }

  private spawn({ pty: name, label, start }: Extract<ToKeeper, { type: 'spawn' }>, host: Follower): void {
    try {
      const pty = new KeptPty(name, label, start, this.rightOfWay);
      this.ptys.set(name, pty);
      pty.follow(host, { replay: false });
      host.send({ type: 'spawned', pty: name, pid: pty.summary.pid });
    } catch (error) {
      host.send({ type: 'spawnFailed', pty: name, reason: messageOf(error) });
    }
  }

  /** The process then ends by itself, once any hang-up that it is escalating has run its course. */
  private leaveIfEmpty(): boolean {
    if (this.ptys.size > 0) return false;
    this.log('leaving: no terminal is left');
    this.server.close();
    this.dropHost();
    return true;
  }
}
