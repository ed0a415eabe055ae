// Shows one terminal through any number of hosts. It knows nothing of ttys, so anything can carry it.
import type { Link } from '../client/link';
import type { Session } from '../client/session';
import { isError } from '../protocol/errors';
import { MAX_INPUT_BYTES } from '../protocol/limits';
import type { Events } from '../protocol/messages';
import { sameSize } from '../protocol/size';
import type { Ending, Size, Tab } from '../protocol/terminal';
import { randomToken } from '../wire/proof';

/** Input that no keeper has accepted yet. Past this, the surface is asked to stop reading. */
const MAX_UNACCEPTED_BYTES = 4 * MAX_INPUT_BYTES;
/** Output is confirmed in steps, so that an echo costs no extra message. Well under the host's window. */
const CONFIRM_BYTES = 16 * 1024;
/** VS Code passes through other sizes while it reveals a tab. Only the last may reach a program. */
const LAYOUT_PASSES_MS = 250;
/** A terminal may take this long to draw a paint that it has been handed. */
const DRAWING_MS = 300;

const NOTICEABLE_MS = 2000;
const SAVE_TITLE = '\x1b[22;0t';
const RESTORE_TITLE = '\x1b[23;0t';

export interface Surface {
  readonly size: Size;
  /** Calls back once the bytes have left. Keeps their order. */
  show(bytes: Buffer, shown: () => void): void;
  holdInput(held: boolean): void;
}

export interface ViewerOptions {
  terminal: string;
  readOnly?: boolean;
  leads?: boolean;
  tab?: Tab;
  /** Stands between the terminal and the surface. */
  filterOutput?(bytes: Buffer): Buffer;
  onState?(state: Events['viewer/state']): void;
}

export class Viewer {
  private readonly name = randomToken();
  private readonly unaccepted = new Map<number, Buffer>();
  private unacceptedBytes = 0;
  private sequence = 0;
  private lastInput: Promise<unknown> | undefined;
  private session: Session | undefined;
  private terminal: string;
  private leads: boolean | undefined;
  private offset: number | undefined;
  private painted = false;
  /** When the last paint will have been drawn. A resize before that garbles it. */
  private paint = { drawnAt: 0, isGarbled: false };
  private pendingResize: { timer: NodeJS.Timeout; settling: boolean } | undefined;

  constructor(
    private readonly link: Link,
    private readonly surface: Surface,
    private readonly options: ViewerOptions,
  ) {
    this.terminal = options.terminal;
    this.leads = options.leads;
  }

  get hasPainted(): boolean {
    return this.painted;
  }

  /** Resolves when the process has ended and its last output has been handed to the surface. */
  async run(): Promise<Ending> {
    for (let session = await this.link.session(); ; session = await this.reconnect(session)) {
      const ending = await this.showThrough(session);
      if (ending) return ending;
    }
  }

  type(bytes: Buffer): void {
    if (this.options.readOnly) return;
    if (this.pendingResize) this.reportSize(this.pendingResize.settling);
    for (let start = 0; start < bytes.length; start += MAX_INPUT_BYTES) {
      const piece = bytes.subarray(start, start + MAX_INPUT_BYTES);
      this.unaccepted.set(++this.sequence, piece);
      this.countUnaccepted(piece.length);
      this.send(this.sequence, piece);
    }
  }

  /** Shows nothing more, and closes the link once the host has taken all that was typed. */
  async leave(): Promise<void> {
    this.session?.forgetListeners();
    await this.lastInput;
    this.link.close();
  }

  resized(settling: boolean): void {
    if (performance.now() < this.paint.drawnAt) this.paint.isGarbled = true;
    clearTimeout(this.pendingResize?.timer);
    if (this.leads || !this.options.tab) this.reportSize(settling);
    else
      this.pendingResize = { timer: setTimeout(() => this.reportSize(settling), LAYOUT_PASSES_MS), settling };
  }

  /** The title says so if it takes a while. Anything on the screen would cost the right to resume at an offset. */
  private async reconnect(ended: Session): Promise<Session> {
    const show = (text: string) => this.surface.show(Buffer.from(text), () => undefined);
    let isTitled = false;
    const timer = setTimeout(() => {
      isTitled = true;
      show(`${SAVE_TITLE}\x1b]0;holdfast: reconnecting\x07`);
    }, NOTICEABLE_MS);
    try {
      return await this.link.sessionAfter(ended);
    } finally {
      clearTimeout(timer);
      if (isTitled) show(RESTORE_TITLE);
    }
  }

  private reportSize(settling: boolean): void {
    clearTimeout(this.pendingResize?.timer);
    this.pendingResize = undefined;
    // Until a host hears of it, the surface may have been laid out unlike the screen.
    if (!this.session) this.offset = undefined;
    this.session?.notify('viewer/resize', {
      size: this.surface.size,
      settling,
      garbled: this.paint.isGarbled,
    });
  }

  private async showThrough(session: Session): Promise<Ending | undefined> {
    const { readOnly, tab, onState } = this.options;
    const { environment } = session;
    const { terminal, name: viewer, leads, painted } = this;
    const offset = this.paint.isGarbled ? undefined : this.offset;
    const ended = new Promise<Ending>((resolve) => session.on('viewer/ended', resolve));
    session.on('viewer/output', this.outputListener(session));
    session.on('viewer/state', (state) => {
      this.leads = state.leads;
      onState?.(state);
    });
    try {
      const { size } = this.surface;
      const attachment = { terminal, viewer, size, offset, painted, readOnly, leads, tab, environment };
      const attached = session.request('viewer/attach', attachment);
      this.session = session;
      for (const [sequence, bytes] of this.unaccepted) this.send(sequence, bytes);
      this.terminal = (await attached).id;
      return (await Promise.race([ended, session.closed])) ?? undefined;
    } catch (error) {
      if (isError(error, 'Disconnected')) return undefined;
      throw error;
    } finally {
      this.session = undefined;
      session.forgetListeners();
    }
  }

  private outputListener(session: Session): (output: Events['viewer/output']) => void {
    let unconfirmed = 0;
    return ({ data, offset, paintedFor }) => {
      const bytes = Buffer.from(data, 'base64');
      this.offset = offset;
      this.painted = true;
      const paint = paintedFor && this.startPaint(paintedFor);
      this.surface.show(this.options.filterOutput?.(bytes) ?? bytes, () => {
        if (paint) paint.drawnAt = performance.now() + DRAWING_MS;
        unconfirmed += bytes.length;
        if (unconfirmed < CONFIRM_BYTES) return;
        session.notify('viewer/shown', { bytes: unconfirmed });
        unconfirmed = 0;
      });
    };
  }

  private startPaint(size: Size): Viewer['paint'] {
    this.paint = { drawnAt: Infinity, isGarbled: !sameSize(size, this.surface.size) };
    // The resize that it crossed has been reported already, and is not to make a leader a second time.
    if (this.paint.isGarbled && !this.pendingResize) this.reportSize(true);
    return this.paint;
  }

  /** Input that a dying host did not confirm is sent again, and the keeper drops it if it had arrived. */
  private send(sequence: number, bytes: Buffer): void {
    this.lastInput = this.session?.request('viewer/input', { sequence, data: bytes.toString('base64') }).then(
      () => this.unaccepted.delete(sequence) && this.countUnaccepted(-bytes.length),
      () => undefined,
    );
  }

  private countUnaccepted(change: number): void {
    this.unacceptedBytes += change;
    this.surface.holdInput(this.unacceptedBytes > MAX_UNACCEPTED_BYTES);
  }
}
