import * as z from 'zod';
import { type Happening, happening, type Recap } from '../protocol/attention-messages';
import type { Settings } from '../protocol/settings';
import { mask } from '../terminals/storage/masking';
import type { Terminal } from '../terminals/terminal';

const MAX_HAPPENINGS = 50;
/** Output this soon after a keystroke is its echo or its answer, which the typist saw. */
const ECHO_MS = 2000;

const stored = z.object({
  seenAt: z.number(),
  unreadOutput: z.boolean(),
  happenings: z.array(happening),
  /** When the last agent state that was told began, so that a new host does not tell it again. */
  agentSince: z.number(),
});
type State = z.infer<typeof stored>;

/** What has happened in one terminal since a person last saw it. It outlasts hosts and reboots. */
export class Unseen {
  private state: State;
  private readonly file;

  constructor(
    private readonly terminal: Terminal,
    private readonly around: { readonly settings: Settings },
    private readonly onChange: () => void,
  ) {
    this.file = terminal.files.extra('unseen.json', { format: 1, schema: stored });
    const seenAt = terminal.record.createdAt;
    this.state = this.file.read() ?? { seenAt, unreadOutput: false, happenings: [], agentSince: 0 };
  }

  get recap(): Recap {
    this.noticeVisit();
    const { agentSince, ...told } = this.state;
    return { id: this.terminal.id, name: this.terminal.name, ...told };
  }

  get hasNews(): boolean {
    const { unreadOutput, happenings } = this.recap;
    return unreadOutput || happenings.length > 0;
  }

  /** Someone has just typed here, or attached from a tty. */
  get isVisited(): boolean {
    return Date.now() - this.visitedAt < ECHO_MS;
  }

  /** Says whether this state of the agent is news. */
  noteAgent(since: number): boolean {
    if (since <= this.state.agentSince) return false;
    this.change({ agentSince: since });
    return true;
  }

  add(news: Happening): void {
    this.noticeVisit();
    // Only an agent's latest state matters, and one bell says as much as ten.
    const repeats = (old: Happening) =>
      old.type === news.type &&
      (news.type === 'agent' || (news.type === 'alert' && 'text' in old && old.text === news.text));
    this.change({
      happenings: [...this.state.happenings.filter((old) => !repeats(old)), news].slice(-MAX_HAPPENINGS),
    });
  }

  forgetAgent(): void {
    const happenings = this.state.happenings.filter(({ type }) => type !== 'agent');
    if (happenings.length < this.state.happenings.length) this.change({ happenings });
  }

  printed(): void {
    this.noticeVisit();
    const { agent } = this.terminal.record;
    // An agent that says it is not working only redraws itself, as when it loses the focus.
    const isRedraw = agent?.source && !agent.exitedAt && agent.state !== 'working';
    if (!this.state.unreadOutput && !this.isVisited && !isRedraw) this.change({ unreadOutput: true });
  }

  see(seenAt = Date.now()): void {
    const { unreadOutput, happenings } = this.state;
    this.state.seenAt = seenAt;
    if (unreadOutput || happenings.length > 0) this.change({ unreadOutput: false, happenings: [] });
  }

  private get visitedAt(): number {
    return this.terminal.run?.audience.visitedAt ?? 0;
  }

  private noticeVisit(): void {
    if (this.visitedAt > this.state.seenAt) this.see(this.visitedAt);
  }

  private change(changes: Partial<State>): void {
    this.state = { ...this.state, ...changes };
    void this.file.save(() => ({
      ...this.state,
      happenings: this.state.happenings.map((each) => this.storable(each)),
    }));
    this.onChange();
  }

  private storable(news: Happening): Happening {
    if (news.type === 'exit') return news;
    return { ...news, text: news.text && this.around.settings.storeText ? mask(news.text) : null };
  }
}
