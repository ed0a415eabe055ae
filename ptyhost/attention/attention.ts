import { EventEmitter } from 'node:events';
import type { Happening, Recap, WatchEvent } from '../protocol/attention-messages';
import type { AgentInfo } from '../protocol/terminal';
import type { Registry } from '../terminals/registry';
import type { Terminal } from '../terminals/terminal';
import type { Emit } from '../terminals/viewing/viewer';
import { Notifier } from './notifier';
import { type Observation, Observer } from './observer';
import { Unseen } from './unseen';
import { Wakefulness } from './wakefulness';
import { type Presence, Windows } from './windows';

/** Decides what the user is told of what happens, and when. */
export class Attention {
  readonly events = new EventEmitter<{ event: [WatchEvent] }>().setMaxListeners(0);
  private readonly windows = new Windows();
  private readonly notifier = new Notifier(this.windows);
  private readonly wakefulness = new Wakefulness();
  private readonly observers = new Map<string, Observer>();
  private readonly unseens = new Map<string, Unseen>();
  private readonly busyAgents = new Set<string>();
  private watched = new Set<string>();

  constructor(private readonly registry: Registry) {}

  /** Called once the registry is open, so that what an earlier host knew is not told again. */
  start(): void {
    for (const terminal of this.registry.running) {
      this.observers.set(terminal.id, new Observer((seen) => this.take(terminal, seen), terminal.info));
      this.observerOf(terminal).change(terminal.info);
    }
    this.registry.events
      .on('changed', (terminal) => this.observerOf(terminal).change(terminal.info))
      .on('signal', (terminal, signal, replayed) => replayed || this.observerOf(terminal).signal(signal))
      .on('printed', (terminal) => this.watched.has(terminal.id) || this.unseenOf(terminal).printed())
      .on('removed', (id) => this.forget(id));
  }

  stop(): void {
    this.notifier.withdrawAll();
    this.wakefulness.wanted = false;
  }

  setPresence(window: Emit, presence: Presence | undefined): void {
    if (presence) this.windows.set(window, presence);
    else this.windows.remove(window);
    const before = this.watched;
    this.watched = new Set(this.windows.watched);
    for (const id of new Set([...before, ...this.watched])) this.see(id);
    this.notifier.deliverHeld();
  }

  recaps(terminals: Terminal[]): Recap[] {
    return terminals
      .map((terminal) => this.unseenOf(terminal))
      .flatMap((unseen) => (unseen.hasNews ? unseen.recap : []));
  }

  see(id: string): void {
    const terminal = this.registry.get(id);
    if (terminal) this.unseenOf(terminal).see();
    this.notifier.withdraw(id);
  }

  private take(terminal: Terminal, observation: Observation): void {
    this.events.emit('event', { ...observation, id: terminal.id, name: terminal.name });
    if (observation.type === 'agent') this.takeAgent(terminal, observation.agent);
    else if (observation.type === 'command' || observation.type === 'alert') this.tell(terminal, observation);
    else if (observation.type === 'exit' && terminal.record.ending?.reason === 'exited')
      this.tell(terminal, observation);
    else this.notifier.withdraw(terminal.id);
  }

  private takeAgent(terminal: Terminal, agent: AgentInfo | null): void {
    const { id } = terminal;
    if (agent?.state === 'working' || agent?.state === 'waiting') this.busyAgents.add(id);
    else this.busyAgents.delete(id);
    this.wakefulness.wanted = this.busyAgents.size > 0 && this.registry.settings.keepAwake;

    if (agent?.state === 'working') {
      // Whatever it had asked has been answered.
      this.unseenOf(terminal).forgetAgent();
      this.notifier.withdraw(id);
    } else if (agent && agent.state !== 'idle' && this.unseenOf(terminal).noteAgent(agent.since)) {
      const { label, state, step, since } = agent;
      this.tell(terminal, { type: 'agent', at: since, label, state, text: state === 'done' ? null : step });
    }
  }

  private tell(terminal: Terminal, news: Happening): void {
    const unseen = this.unseenOf(terminal);
    if (this.watched.has(terminal.id) || unseen.isVisited) return;
    unseen.add(news);
    const { notifications, longCommandSeconds } = this.registry.settings;
    // A command whose start only an earlier host saw has probably run for long.
    const isShort = 'seconds' in news && news.seconds !== null && news.seconds < longCommandSeconds;
    if (notifications && !isShort) this.notifier.notify(terminal, news);
  }

  private forget(id: string): void {
    this.notifier.withdraw(id);
    this.observers.delete(id);
    this.unseens.delete(id);
    this.events.emit('event', { type: 'delete', at: Date.now(), id, name: '' });
  }

  private observerOf(terminal: Terminal): Observer {
    const observer = this.observers.get(terminal.id) ?? new Observer((seen) => this.take(terminal, seen));
    this.observers.set(terminal.id, observer);
    return observer;
  }

  private unseenOf(terminal: Terminal): Unseen {
    const announce = () => {
      for (const window of this.windows.all) window('attention/recap', unseen.recap);
    };
    const unseen: Unseen = this.unseens.get(terminal.id) ?? new Unseen(terminal, this.registry, announce);
    this.unseens.set(terminal.id, unseen);
    return unseen;
  }
}
