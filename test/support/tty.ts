import { EventEmitter, once } from 'node:events';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import { Terminal } from '@xterm/headless';
import { spawn } from 'node-pty';

/** A program on a real pty, with a real emulator in front of it that answers its queries. */
export class Tty {
  chunks = [];
  changes = new EventEmitter();

  constructor(command, { env, cwd, columns = 120, rows = 30, scrollback = 100_000 }) {
    this.emulator = new Terminal({ cols: columns, rows, scrollback, allowProposedApi: true });
    this.emulator.loadAddon(new Unicode11Addon());
    this.emulator.unicode.activeVersion = '11';
    this.pty = spawn(command[0], command.slice(1), { env, cwd, cols: columns, rows, encoding: null });
    this.pid = this.pty.pid;
    this.exited = new Promise((resolve) => this.pty.onExit(({ exitCode }) => resolve(exitCode)));
    this.emulator.onData((reply) => this.type(reply));
    this.pty.on('close', () => this.silence());
    this.pty.onData((bytes) => {
      this.chunks.push(bytes);
      this.emulator.write(bytes, () => this.changes.emit('change'));
    });
  }

  get bytes() {
    return Buffer.concat(this.chunks);
  }

  /** Scrollback and screen, with wrapped rows joined. */
  get lines() {
    const { active } = this.emulator.buffer;
    const lines = [];
    for (let row = 0; row < active.length; row++) {
      const line = active.getLine(row);
      lines.push((line.isWrapped ? (lines.pop() ?? '') : '') + line.translateToString(true));
    }
    return lines.join('\n').trimEnd().split('\n');
  }

  get screen() {
    const { active } = this.emulator.buffer;
    const row = (_, index) => active.getLine(active.baseY + index).translateToString(true);
    return Array.from({ length: this.emulator.rows }, row).join('\n').trimEnd();
  }

  type(input) {
    if (!this.silent) this.pty.write(input);
  }

  /** node-pty would go on writing to a descriptor that it has closed. */
  silence() {
    this.silent = true;
    this.pty._writeStream._writeQueue.length = 0;
  }

  resize(columns, rows) {
    this.emulator.resize(columns, rows);
    this.pty.resize(columns, rows);
  }

  /** Waits for a pattern on the screen, or for any condition that output brings about. */
  async shows(expected) {
    const check = expected instanceof RegExp ? () => expected.exec(this.screen) : expected;
    const signal = AbortSignal.timeout(40_000);
    for (;;) {
      const result = check();
      if (result) return result;
      await once(this.changes, 'change', { signal }).catch(() => {
        throw new Error(`The tty never showed ${expected}. It shows:\n${this.screen}`);
      });
    }
  }
}
