import type { Link } from '../../client/link';
import { messageOf } from '../../protocol/errors';
import type { TabOrder } from '../../protocol/tab-order';
import type { TerminalInfo } from '../../protocol/terminal';
import { inert } from '../../protocol/text';
import { RESET_MODES } from '../../screen/reset';
import { ttySize } from '../tty-surface';
import { Viewer } from '../viewer';
import { Keys } from './keys';
import { type Choice, Offer } from './offer';
import type { Reporter } from './reporter';
import type { Waker } from './waker';

const CLEAR = '\x1b[H\x1b[2J\x1b[3J';
/** A terminal that is lost again this soon may be what kills its keeper, or the machine is going down. */
const RELAPSE_MS = 3000;

/** A tab while its terminal has no process. */
export class SleepingTab {
  private wokeAt = -Infinity;
  /** Why the last wake failed. */
  private failure: string | undefined;

  constructor(
    private readonly openLink: () => Link,
    private readonly order: TabOrder,
    private readonly wake: Waker,
    private readonly reporter: Reporter,
  ) {}

  /** Shows the saved screen until this tab wakes the terminal, is to leave, or must look again. */
  async attend(terminal: TerminalInfo): Promise<Choice['kind']> {
    const link = this.openLink();
    const keys = new Keys();
    let choice: Choice | undefined;
    try {
      choice = await this.choose(link, terminal, keys);
    } finally {
      keys.release(choice?.kind === 'wake' ? choice.typed : undefined);
      link.close();
    }
    this.failure = undefined;
    if (choice.kind !== 'wake') return choice.kind;
    try {
      await this.wake(choice.manner);
      this.wokeAt = performance.now();
      if (terminal.resume?.conversationId === null && !choice.manner.asShell)
        this.reporter.tell({ lackedConversationAt: Date.now() });
    } catch (error) {
      this.failure = messageOf(error);
      // What was typed would only try again at once.
      process.stdin.read();
      return 'overtaken';
    }
    return 'wake';
  }

  private async choose(link: Link, terminal: TerminalInfo, keys: Keys): Promise<Choice> {
    const { readOnly, resumesAgents = true, ssh } = this.order;
    const { collection, kind, resume } = terminal;
    const isHealthy = !this.failure && performance.now() - this.wokeAt > RELAPSE_MS;
    const startsShell = resume ? !resume.conversationId : kind === 'shell';
    if (!(await paintSaved(link, terminal.id))) return { kind: 'overtaken' };
    if (isHealthy && startsShell && collection === 'active' && !readOnly) return { kind: 'wake', manner: {} };

    if (this.failure) process.stdout.write(`\x1b[0;31m${inert(this.failure)}\x1b[m\r\n`);
    const overtaken = new AbortController();
    // After `holdfast stop` there is no host to wait for.
    const stopped = untilChanged(link, terminal).then(
      () => false,
      () => true,
    );
    void stopped.then(() => overtaken.abort());
    const offer = new Offer(keys, overtaken.signal);
    // Another machine's agent is woken by that machine's command, which gives no bypass flags back.
    const offered = ssh && resume ? { ...terminal, resume: { ...resume, bypass: [] } } : terminal;
    const choice = await (readOnly
      ? offer.readOnly('This tab only watches, so the terminal stays asleep.')
      : offer.make(offered, resumesAgents && isHealthy));
    if (choice.kind === 'wake') process.stdout.write('\r\n');
    return choice.kind === 'overtaken' && (await stopped) ? { kind: 'leave' } : choice;
  }
}

/** False when the terminal has woken meanwhile. */
function paintSaved(link: Link, terminal: string): Promise<boolean> {
  process.stdout.write(RESET_MODES + CLEAR);
  return new Promise((resolve, reject) => {
    const show = (bytes: Buffer, shown: () => void) => void process.stdout.write(bytes, shown);
    const surface = { size: ttySize(), show, holdInput: () => undefined };
    const viewer = new Viewer(link, surface, { terminal, readOnly: true, onState: () => resolve(false) });
    viewer.run().then(() => resolve(true), reject);
  });
}

/** Resolves when the terminal wakes, moves to another collection or is deleted. */
async function untilChanged(link: Link, { id, collection }: TerminalInfo): Promise<void> {
  const differs = (now?: TerminalInfo) => now?.state !== 'sleeping' || now.collection !== collection;
  for (let session = await link.session(); ; session = await link.sessionAfter(session)) {
    const changed = new Promise<true>((resolve) => {
      session.on('terminal/changed', (now) => now.id === id && differs(now) && resolve(true));
      session.on('terminal/removed', (removed) => removed.id === id && resolve(true));
    });
    const all = await link.request('terminal/watch', { all: collection !== 'active' });
    if (differs(all.find((each) => each.id === id)) || (await Promise.race([changed, session.closed])))
      return;
  }
}
