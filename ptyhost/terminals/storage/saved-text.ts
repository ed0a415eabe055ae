import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Settings } from '../../protocol/settings';
import { PassingLines } from '../passing-lines';
import type { Display } from '../running/display';
import { maskTail } from './colored-text';
import { mask } from './masking';
import type { SavedScreen, TerminalFiles } from './terminal-files';

/** A credential that starts above what is stored, such as a private key, is still recognised from this far. */
const CONTEXT_LINES = 100;
/** A log drops output that comes faster than it can be masked, rather than slow the terminal. */
const MAX_UNLOGGED_CHARACTERS = 4 * 1024 * 1024;
const LOG_BATCH_CHARACTERS = 256 * 1024;
/** Pieces of about this size are masked between keystrokes. */
const LOG_PIECE = /[\s\S]{1,32768}[^\n]*\n?/g;

/** Decides what of a terminal's text reaches the disk, and masks it. */
export class SavedText {
  private lastSaved: string | undefined;
  private unlogged: PassingLines | undefined;
  private dropped = 0;
  private loggedTail = '';

  constructor(
    private readonly files: TerminalFiles,
    private readonly around: { readonly settings: Settings },
  ) {}

  read(): SavedScreen | undefined {
    return this.files.readScreen();
  }

  take(output: Buffer): void {
    const { storeText, outputLogs } = this.around.settings;
    if (!storeText || !outputLogs) return;
    this.unlogged ??= new PassingLines();
    if (this.unlogged.length > MAX_UNLOGGED_CHARACTERS) this.dropped += output.length;
    else this.unlogged.add(output);
    if (this.unlogged.length > LOG_BATCH_CHARACTERS) this.log();
  }

  save(display: Display): void {
    const { storeText, replayLines } = this.around.settings;
    if (!storeText) return;
    this.log();
    const textWith = (lines: number) => display.use((screen) => screen.coloredText(lines));
    const wanted = textWith(replayLines);
    if (wanted === this.lastSaved) return;
    this.lastSaved = wanted;
    const context = textWith(replayLines + CONTEXT_LINES);
    void this.files.saveScreen({ text: maskTail(context, wanted), savedAt: Date.now() });
  }

  erase(): void {
    this.lastSaved = undefined;
    this.unlogged = undefined;
    void this.files.eraseText();
  }

  private log(): void {
    if (this.unlogged?.length) void this.files.appendOutput(() => this.takeForLog());
  }

  private async takeForLog(): Promise<string> {
    const gap = this.dropped > 0 ? `[holdfast: ${this.dropped} bytes came too fast to be logged]\n` : '';
    this.dropped = 0;
    let masked = '';
    for (const piece of this.unlogged?.take().match(LOG_PIECE) ?? []) {
      masked += mask(this.loggedTail + piece).slice(this.loggedTail.length);
      this.loggedTail = (this.loggedTail + piece).split('\n').slice(-CONTEXT_LINES).join('\n').slice(-8192);
      await nextTurn();
    }
    return masked + gap;
  }
}
