import { basename } from 'node:path';
import type { Program } from '../protocol/terminal';
import type { Foreground } from '../system/process-table';
import { commandLine } from '../system/shell';
import { markIn } from './marks';
import type { Signal } from './running/run';

const MAX_COMMAND_CHARACTERS = 4096;

const programName = (file: string) => basename(file).replace(/^-/, '');

/** What one process is doing, from the process table and from its shell's marks. */
export class Activity {
  foreground: Foreground | undefined;
  /** The agent in the foreground. It stands for its command line, which may hold a prompt. */
  agent: string | undefined;
  /** The line that the shell said it is running. */
  private entered: string | undefined;
  private marked = false;

  constructor(private readonly started: Program) {}

  get program(): string {
    return this.agent ?? programName(this.foreground?.argv[0] || this.started.file);
  }

  /** Another name is a program in the foreground, or one that the shell has become. */
  get isAtPrompt(): boolean {
    return (
      this.started.kind === 'shell' &&
      this.program === programName(this.started.file) &&
      !this.isInJob &&
      !this.marked
    );
  }

  /** What the shell is running, as the user could enter it again. */
  get command(): string | null {
    if (this.started.kind !== 'shell' || this.isAtPrompt) return null;
    const line =
      this.agent ?? this.entered ?? (this.isInJob ? commandLine(this.foreground?.argv ?? []) : null);
    return line && line.length <= MAX_COMMAND_CHARACTERS ? line : null;
  }

  take(signal: Signal): void {
    const { mark, value } = markIn(signal) ?? {};
    if (mark === 'E') this.entered = value || undefined;
    if (mark === 'C') this.marked = true;
    if (mark === 'D' || mark === 'A') {
      this.entered = undefined;
      this.marked = false;
    }
  }

  private get isInJob(): boolean {
    return this.foreground?.isJob ?? false;
  }
}
