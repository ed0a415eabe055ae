import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';

/** A longer line loses its start. */
const MAX_UNFINISHED_CHARACTERS = 16 * 1024;

/** Output as plain lines, without an emulator: right for logs, and rough for programs that redraw. */
export class PassingLines {
  private readonly decoder = new StringDecoder();
  private text = '';

  get length(): number {
    return this.text.length;
  }

  add(bytes: Buffer): void {
    this.text += this.decoder.write(bytes);
  }

  /** The whole lines so far, each with its newline. The last line may yet grow, so it waits. */
  take(): string {
    const end = this.text.lastIndexOf('\n') + 1;
    const lines = this.text.slice(0, end).replace(/\x1b\][^\x07\x1b]*(\x07|\x1b\\)/g, '');
    this.text = this.text.slice(Math.max(end, this.text.length - MAX_UNFINISHED_CHARACTERS));
    return stripVTControlCharacters(lines).replace(/[^\P{Cc}\n\t]/gu, '');
  }
}
