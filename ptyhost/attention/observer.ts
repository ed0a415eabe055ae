// Turns what a terminal prints and what it runs into events.
import type { Happening, WatchEvent } from '../protocol/attention-messages';
import type { AgentInfo, TerminalInfo } from '../protocol/terminal';
import { markIn } from '../terminals/marks';
import type { Signal } from '../terminals/running/run';

const MAX_TEXT_CHARACTERS = 200;
/** A program can ring thousands of times a second. */
const ALERT_GAP_MS = 1000;

type Without<Event, Keys extends PropertyKey> = Event extends unknown ? Omit<Event, Keys> : never;
export type Observation = Without<WatchEvent, 'id' | 'name'>;

function shortened(text: string | null | undefined): string | null {
  if (!text) return null;
  // Whole words only: the first half of a credential would no longer be recognised and masked.
  return text.length <= MAX_TEXT_CHARACTERS
    ? text
    : `${text.slice(0, MAX_TEXT_CHARACTERS).replace(/\S*$/, '')}…`;
}

/** Null for a bell, and undefined for what is no alert, such as ConEmu's numbered uses of OSC 9. */
function alertIn(signal: Signal): string | null | undefined {
  if (signal.kind === 'bell') return null;
  if (signal.code === 9) return /^\d+(;|$)/.test(signal.data) ? undefined : shortened(signal.data);
  const [, title, body] = (signal.code === 777 && /^notify;([^;]*);?(.*)/s.exec(signal.data)) || [];
  return title === undefined ? undefined : shortened([title, body].filter(Boolean).join(': '));
}

const secondsSince = (start: number | undefined) =>
  start === undefined ? null : (Date.now() - start) / 1000;

/** Follows one terminal. */
export class Observer {
  private pid: number | null;
  private startedAt: number | undefined;
  private agent: AgentInfo | null = null;
  private command: { text: string | null; since: number | undefined } | undefined;
  private entered: string | null = null;
  /** The shell marks its commands, so the process table need not be asked. */
  private hasMarks = false;
  private alertedAt = 0;

  /** `before` is a terminal that an earlier host knew. */
  constructor(
    private readonly report: (observation: Observation) => void,
    before?: TerminalInfo,
  ) {
    this.pid = before?.pid ?? null;
    if (before?.pid && before.command) this.command = { text: shortened(before.command), since: undefined };
  }

  change({ pid, agent, command, ending }: TerminalInfo): void {
    const at = Date.now();
    if (pid !== this.pid) {
      if (pid) this.report({ type: 'start', at });
      else
        this.report({
          type: 'exit',
          at,
          exitCode: ending?.exitCode ?? null,
          seconds: secondsSince(this.startedAt),
        });
      this.pid = pid;
      this.startedAt = at;
      this.command = undefined;
      this.hasMarks = false;
    }
    const live = pid ? agent : null;
    if (agentKey(live) !== agentKey(this.agent)) this.report({ type: 'agent', at, agent: live });
    this.agent = live;
    if (this.hasMarks || !pid) return;
    // Only the prompt ends a command. A new host knows the same command by its process, and so by other words.
    if (command) this.command ??= { text: shortened(command), since: at };
    else this.endCommand(null);
  }

  signal(signal: Signal): void {
    const alert = alertIn(signal);
    if (alert !== undefined && Date.now() - this.alertedAt >= ALERT_GAP_MS) {
      this.alertedAt = Date.now();
      this.report({ type: 'alert', at: this.alertedAt, text: alert });
    }
    const { mark, value = '' } = markIn(signal) ?? {};
    if (mark === 'E') this.entered = shortened(value);
    if (mark === 'C') {
      this.hasMarks = true;
      this.command = { text: this.entered ?? this.command?.text ?? null, since: Date.now() };
    }
    if (mark !== 'D') return;
    // Without a code, the mark follows an empty line.
    if (/^\d{1,3}$/.test(value)) this.endCommand(Number(value));
    this.command = undefined;
    this.entered = null;
  }

  private endCommand(exitCode: number | null): void {
    const { command } = this;
    this.command = undefined;
    if (!command) return;
    const ended: Happening = {
      type: 'command',
      at: Date.now(),
      text: command.text,
      exitCode,
      seconds: secondsSince(command.since),
    };
    this.report(ended);
  }
}

const agentKey = (agent: AgentInfo | null) =>
  agent && [agent.name, agent.state, agent.step, agent.since, agent.conversationId].join('\0');
