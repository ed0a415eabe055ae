import { Terminal } from '@xterm/headless';
import type { Size } from '../protocol/terminal';
import type { ScreenEvent } from './events';
import type { Traits } from './traits';

export interface PictureMark {
  offset: number;
}

/** A first version that replays the whole output. */
export class Screen {
  title = '';
  private log: Buffer[] = [];
  offset = 0;

  private constructor(
    public size: Size,
    private scrollback: number,
  ) {}

  static create(size: Size, scrollback: number): Screen {
    return new Screen(size, scrollback);
  }
  static restore(checkpoint: Uint8Array): Screen {
    const { size, scrollback, log } = JSON.parse(Buffer.from(checkpoint).toString());
    const screen = new Screen(size, scrollback);
    screen.write(Buffer.from(log, 'base64'));
    return screen;
  }
  get settled(): number {
    return this.offset;
  }
  write(bytes: Buffer): ScreenEvent[] {
    this.log.push(bytes);
    this.offset += bytes.length;
    return [{ kind: 'output', offset: this.offset - bytes.length, bytes }];
  }
  resize(size: Size): void {
    this.size = size;
  }
  setScrollback(lines: number): void {
    this.scrollback = lines;
  }
  setUnicodeVersion(_version: '6' | '11'): void {
    return;
  }
  learn(_traits: Partial<Traits>): void {
    return;
  }
  clear(): void {
    this.log = [];
  }
  snapshot(_options?: { keepScrollback?: boolean }): Buffer {
    return Buffer.concat([Buffer.from('\x1bc'), ...this.log]);
  }
  picture(_size: Size, _previous?: PictureMark): { bytes: Buffer; mark: PictureMark } {
    return { bytes: this.snapshot(), mark: { offset: this.offset } };
  }
  glimpse(_size: Size): Buffer {
    return this.snapshot();
  }
  text(options?: { scrollback?: boolean }): string {
    const terminal = new Terminal({ cols: this.size.columns, rows: this.size.rows, allowProposedApi: true });
    (
      terminal as unknown as { _core: { _inputHandler: { parse(data: Buffer): void } } }
    )._core._inputHandler.parse(this.snapshot());
    const { active } = terminal.buffer;
    const rows = Array.from({ length: active.length }, (_, row) =>
      active.getLine(row)?.translateToString(true),
    );
    return rows
      .slice(options?.scrollback ? 0 : active.baseY)
      .join('\n')
      .trimEnd();
  }
  savedText(_scrollbackLines: number): Buffer {
    return Buffer.from(this.text().replaceAll('\n', '\r\n'));
  }
  checkpoint(): Buffer {
    return Buffer.from(
      JSON.stringify({
        size: this.size,
        scrollback: this.scrollback,
        log: Buffer.concat(this.log).toString('base64'),
      }),
    );
  }
  park(): boolean {
    return true;
  }
}
