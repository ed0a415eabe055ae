import { once } from 'node:events';
import { rmSync, watch } from 'node:fs';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { HistoryReader } from '../agents/history/reader';
import { Attention } from '../attention/attention';
import { HoldfastError, messageOf } from '../protocol/errors';
import { MAX_UNAUTHENTICATED_CONNECTIONS } from '../protocol/limits';
import type { HostInfo } from '../protocol/messages';
import { markProven } from '../system/current';
import { readIfPresent, writeFleeting, writePrivate } from '../system/files';
import type { Log } from '../system/log';
import { prepareStateFolder, type StateFolder } from '../system/paths';
import { processes } from '../system/processes';
import { collectGarbage } from '../terminals/gc';
import { Problems } from '../terminals/problems';
import { Registry } from '../terminals/registry';
import { Saves } from '../terminals/saves';
import { type Address, LOOPBACK, readAddress } from '../wire/address';
import { randomToken } from '../wire/proof';
import { agentHandlers } from './agent-handlers';
import { attentionHandlers } from './attention-handlers';
import { type Client, Connection, type Handlers } from './connection';
import { glanceHandlers } from './glance-handlers';
import { historyHandlers } from './history-handlers';
import { recordHandlers } from './record-handlers';
import { readSettings } from './settings';
import { takeOver } from './takeover';
import { terminalHandlers } from './terminal-handlers';
import { viewerHandlers } from './viewer-handlers';
import { watchHandlers } from './watch-handlers';

const IDLE_EXIT_MS = 10_000;
/** Soon enough for a host that only ever lives until its idle exit. */
const FIRST_GC_MS = 8000;
const GC_MS = 60 * 60 * 1000;
/** A frozen client or keeper never takes its last bytes. */
const FAREWELL_MS = 500;

/** The host's life: taking the lock, serving, and leaving. */
export class Host {
  private readonly problems: Problems;
  private readonly registry: Registry;
  private readonly saves: Saves;
  private readonly history: HistoryReader;
  private readonly attention: Attention;
  /** The clients that keep the host from its idle exit. */
  private readonly clients = new Set<Client>();
  private readonly server = createServer({ noDelay: true }, (socket) => this.accept(socket));
  private readonly connections = new Set<Connection>();
  private address: Address | undefined;
  private idleTimer: NodeJS.Timeout | undefined;
  private leaving = false;

  constructor(
    private readonly folder: StateFolder,
    private readonly info: HostInfo,
    private readonly log: Log,
  ) {
    this.problems = new Problems(log);
    this.registry = new Registry(folder, readSettings(folder, this.problems), this.problems, log);
    this.history = new HistoryReader(this.registry);
    this.saves = new Saves(this.registry);
    this.attention = new Attention(this.registry);
  }

  /** False if another host serves. */
  async start(replace: number | undefined): Promise<boolean> {
    prepareStateFolder(this.folder);
    await once(this.server.listen(0, LOOPBACK), 'listening');
    const { port } = this.server.address() as AddressInfo;
    const started = (await processes.startOf(process.pid)) ?? '';
    if (!(await takeOver(this.folder, replace, () => this.onRival()))) return false;

    await this.registry.open({ handedOver: replace !== undefined });
    this.attention.start();
    this.address = { port, secret: randomToken(), pid: process.pid, started };
    // On a full disk, the dead host's file makes room for this one's.
    rmSync(this.folder.address, { force: true });
    await this.publish();
    void markProven(this.folder, __dirname);
    this.watchFolder();
    this.scheduleGc(FIRST_GC_MS);
    this.registry.events.on('changed', ({ isRunning }) => isRunning || this.checkIdle());
    this.checkIdle();
    this.log(`serving ${this.registry.running.length} running terminals as version ${this.info.version}`);
    return true;
  }

  /** Processes are the keepers', so leaving only has to finish what was being written. */
  async leave(reason: string): Promise<never> {
    this.log(`leaving: ${reason}`);
    this.leaving = true;
    this.server.close();
    this.attention.stop();
    if (readAddress(this.folder)?.pid === process.pid) rmSync(this.folder.address, { force: true });
    // Lets the answer to the request that led here go out first.
    await new Promise(setImmediate);
    const peers = [...this.connections].map(({ peer }) => peer);
    for (const peer of peers) peer.end();
    await this.registry.saveNow();
    const farewells = [
      ...peers.map(({ closed }) => closed),
      ...this.registry.keepers.all.map((keeper) => keeper.flush()),
    ];
    await Promise.race([Promise.all(farewells), new Promise((resolve) => setTimeout(resolve, FAREWELL_MS))]);
    await this.registry.disk.flush();
    process.exit(0);
  }

  private accept(socket: Socket): void {
    const { address, info, log } = this;
    if (!address) return void socket.destroy();
    const connection = new Connection(socket, { address, info, log, admit: (client) => this.admit(client) });
    this.connections.add(connection);
    void connection.peer.closed.then(() => this.connections.delete(connection));
    // The oldest goes, so that strangers who hold connections open cannot lock the user out.
    const strangers = [...this.connections].filter(({ isAdmitted }) => !isAdmitted);
    const [oldest] = strangers;
    if (oldest && strangers.length > MAX_UNAUTHENTICATED_CONNECTIONS) {
      this.connections.delete(oldest);
      oldest.peer.refuse(
        new HoldfastError('LimitReached', 'Too many connections have not finished the greeting.'),
      );
    }
  }

  private admit(client: Client): Handlers {
    clearTimeout(this.idleTimer);
    this.idleTimer = undefined;
    this.clients.add(client);
    const letIdle = () => {
      this.clients.delete(client);
      this.checkIdle();
      return null;
    };
    client.gone.addEventListener('abort', letIdle);
    return {
      ...terminalHandlers(this.registry, client),
      ...viewerHandlers(this.registry, client),
      ...agentHandlers(this.registry, client),
      ...historyHandlers(this.registry, this.history),
      ...watchHandlers(this.registry, this.saves, client),
      ...recordHandlers(this.registry, this.saves),
      ...attentionHandlers(this.registry, this.attention, client),
      ...glanceHandlers(this.registry, client),
      'host/letIdle': letIdle,
      'session/stepDown': () => {
        for (const keeper of this.registry.keepers.all) keeper.send({ type: 'handingOver' });
        void this.leave('another host takes over');
        return null;
      },
      'session/updateFailed': ({ version, cause }) => {
        this.problems.report(
          'update',
          `Holdfast ${version} does not start, so ${this.info.version} goes on serving. ${cause}`,
        );
        return null;
      },
      'session/stop': () => this.stop(),
    };
  }

  private async stop(): Promise<{ stopped: number }> {
    await writePrivate(this.folder.stopped, '').catch((error) => this.log(messageOf(error)));
    const { running } = this.registry;
    await Promise.all(running.map((terminal) => terminal.end('stopped')));
    this.registry.shutdowns.confirm();
    await this.registry.disk.flush();
    void this.leave('stopped by the user');
    return { stopped: running.length };
  }

  private checkIdle(): void {
    const isIdle = () => this.clients.size === 0 && this.registry.running.length === 0;
    if (!isIdle()) return;
    this.idleTimer ??= setTimeout(() => {
      this.idleTimer = undefined;
      if (!isIdle()) return;
      // A shutdown would have reached this process by now.
      this.registry.shutdowns.confirm();
      void this.leave('idle');
    }, IDLE_EXIT_MS);
  }

  private async publish(): Promise<void> {
    const content = JSON.stringify(this.address);
    if (!this.leaving && readIfPresent(this.folder.address) !== content)
      writeFleeting(this.folder.address, content);
  }

  /** Whoever started another host could not find this one: the address is gone, or a keeper is not connected. */
  private onRival(): void {
    if (!this.address || this.leaving) return;
    void this.publish();
    void this.registry.keepers.discover();
  }

  private watchFolder(): void {
    const onChange = (_event: string, name: string | null) => {
      if (name === basename(this.folder.address)) void this.publish();
      if (name !== basename(this.folder.settings)) return;
      const next = readSettings(this.folder, this.problems, this.registry.settings);
      if (!isDeepStrictEqual(next, this.registry.settings)) this.registry.configure(next);
    };
    const report = (error: unknown) => this.log(`cannot watch the state folder: ${messageOf(error)}`);
    try {
      watch(this.folder.machine, onChange).on('error', report);
    } catch (error) {
      // Editors often use up the inotify limit, which must not keep the host from serving.
      report(error);
    }
  }

  private scheduleGc(delay: number): void {
    setTimeout(
      () => collectGarbage(this.registry, this.saves, false).finally(() => this.scheduleGc(GC_MS)),
      delay,
    );
  }
}
