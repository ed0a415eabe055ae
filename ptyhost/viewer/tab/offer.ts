// What a sleeping terminal's tab asks, on the lines below the saved screen.
import type { ResumeInfo, TerminalInfo } from '../../protocol/terminal';
import { inert } from '../../protocol/text';
import type { Key, Keys } from './keys';
import type { Manner } from './waker';

const COUNTDOWN_SECONDS = 5;
/** Scrolling reaches a program only as mouse reports. */
const WHEEL_ON = '\x1b[?1000h\x1b[?1006h';
const WHEEL_OFF = '\x1b[?1000l\x1b[?1006l';
const TYPING = 'typing starts a shell';

export type Choice =
  | { kind: 'wake'; manner: Manner; typed?: Buffer }
  | { kind: 'leave' }
  /** Something else has changed the terminal. */
  | { kind: 'overtaken' };

export class Offer {
  /** Rows that the last question took. */
  private rows = 0;

  constructor(
    private readonly keys: Keys,
    private readonly overtaken: AbortSignal,
  ) {}

  async make(terminal: TerminalInfo, countsDown: boolean): Promise<Choice> {
    const { collection, resume, kind, program } = terminal;
    if (collection !== 'active') return this.readOnly(`This terminal is ${collection}, so it stays asleep.`);
    if (resume?.conversationId) return this.resume(resume, countsDown);
    const action = kind === 'command' && !resume ? `runs ${program} again` : 'wakes it';
    return choiceOf(await this.ask(`Enter ${action} · ${TYPING}`));
  }

  async readOnly(text: string): Promise<Choice> {
    this.say(text);
    for (;;) {
      const key = await this.keys.next(this.overtaken);
      if (!key || key.kind === 'hangUp') return choiceOf(key);
    }
  }

  private async resume({ label, bypass }: ResumeInfo, countsDown: boolean): Promise<Choice> {
    let key: Key | undefined = countsDown ? await this.countDown(label) : { kind: 'pause' };
    if (key?.kind === 'pause') key = await this.ask(`Enter resumes ${label} · ${TYPING}`);
    if (key?.kind !== 'enter' || bypass.length === 0) return choiceOf(key);
    return this.confirm(`${label} ran with ${bypass.join(' ')}. Resume with that again? [y/N]`);
  }

  /** Running out counts as Enter. */
  private async countDown(label: string): Promise<Key | undefined> {
    process.stdout.write(WHEEL_ON);
    try {
      for (let left = COUNTDOWN_SECONDS; left > 0; left--) {
        this.say(`Resuming ${label} in ${left} · Enter now · Esc or scrolling pauses · ${TYPING}`);
        const second = new AbortController();
        const timer = setTimeout(() => second.abort(), 1000);
        const key = await this.keys.next(AbortSignal.any([this.overtaken, second.signal]));
        clearTimeout(timer);
        if (key || this.overtaken.aborted) return key;
      }
      return { kind: 'enter' };
    } finally {
      process.stdout.write(WHEEL_OFF);
    }
  }

  private async confirm(question: string): Promise<Choice> {
    const key = await this.ask(question);
    const answer = key?.kind === 'text' ? key.bytes.toString().toLowerCase() : undefined;
    if (answer === 'y' || answer === 'n') return { kind: 'wake', manner: { allowBypass: answer === 'y' } };
    return choiceOf(key);
  }

  private async ask(question: string): Promise<Key | undefined> {
    this.say(question);
    for (;;) {
      const key = await this.keys.next(this.overtaken);
      if (key?.kind !== 'pause') return key;
    }
  }

  private say(text: string): void {
    const up = this.rows > 1 ? `\x1b[${this.rows - 1}A` : '';
    this.rows = Math.ceil(text.length / (process.stdout.columns || text.length));
    process.stdout.write(`\r${up}\x1b[J\x1b[0;1m${inert(text)}\x1b[m`);
  }
}

function choiceOf(key: Key | undefined): Choice {
  if (!key) return { kind: 'overtaken' };
  if (key.kind === 'hangUp') return { kind: 'leave' };
  if (key.kind === 'text') return { kind: 'wake', manner: { asShell: true }, typed: key.bytes };
  return { kind: 'wake', manner: {} };
}
