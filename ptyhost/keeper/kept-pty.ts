import { closeSync, constants, openSync } from 'node:fs';
import type { FromKeeper, JournalPoint, PtyStart, PtySummary } from '../protocol/keeper';
import type { Size } from '../protocol/terminal';
import { unless } from '../system/files';
import { collectWhenQuiet } from '../system/memory';
import { forkPty, resizePty } from './addon';
import { InputQueue } from './input-queue';
import { Journal, type JournalEntry } from './journal';
import { OutputReader } from './output-reader';
import type { RightOfWay } from './right-of-way';

/** How long a program has to save its work after a hang-up. */
const HANG_UP_GRACE_MS = 3000;

export interface Follower {
  send(message: FromKeeper, body?: Buffer): void;
  readonly isCongested: boolean;
}

/** One pty and its process, from the fork until a host has recorded the exit. */
export class KeptPty {
  readonly summary: PtySummary;
  readonly input: InputQueue;
  private readonly master: number;
  private readonly slave: number;
  private readonly reader: OutputReader;
  private readonly journal: Journal;
  private follower: Follower | undefined;
  private exit: FromKeeper | undefined;
  private delivered = 0;

  constructor(
    private readonly name: string,
    label: string,
    start: PtyStart,
    rightOfWay: RightOfWay,
  ) {
    const { master, pid, slavePath } = forkPty(start, (exitCode) => this.finish(exitCode));
    this.summary = { pty: name, pid, label, failedReplays: 0 };
    this.master = master;
    this.journal = new Journal(start.size);
    this.input = new InputQueue(master);
    // libuv takes the hang-up of the last slave for the end of the output, although more may be unread.
    this.slave = openSync(slavePath, constants.O_RDWR | constants.O_NOCTTY);
    this.reader = new OutputReader(
      master,
      (bytes) => this.record(bytes),
      () => this.input.close(),
      () => rightOfWay.mustYield(name),
    );
  }

  follow(follower: Follower, { replay }: { replay: boolean }): void {
    const { name: pty, journal, delivered } = this;
    this.follower = follower;
    if (!replay) return;
    this.summary.failedReplays++;
    follower.send({ type: 'replay', pty, point: journal.start, delivered }, journal.checkpoint);
    for (const entry of journal.entries) this.forward(entry);
    follower.send({ type: 'replayed', pty });
    if (this.exit) follower.send(this.exit);
  }

  unfollow(): void {
    this.follower = undefined;
    // No entry may hold both output that has been delivered and output that has not.
    this.journal.seal();
    this.regulate();
  }

  markRebuilt(): void {
    this.summary.failedReplays = 0;
  }

  checkpoint(point: JournalPoint, screen: Buffer): void {
    this.journal.advance(point, screen);
    collectWhenQuiet();
    this.regulate();
  }

  resize(size: Size): void {
    if (!this.reader.isOpen) return;
    this.reader.flush();
    resizePty(this.master, size);
    this.record(size);
  }

  /** The keeper escalates, so a close holds even if the host dies at once. */
  end(otherGroups: number[]): void {
    if (this.exit) return;
    const groups = new Set([this.summary.pid, ...otherGroups.filter((group) => group > 1)]);
    const signalAll = (signal: NodeJS.Signals | 0) => {
      for (const group of groups) {
        if (!unless(['ESRCH', 'EPERM'], () => process.kill(-group, signal))) groups.delete(group);
      }
    };
    // Just after the fork, the process does not lead a group yet.
    if (!unless(['ESRCH', 'EPERM'], () => process.kill(-this.summary.pid, 0))) {
      unless(['ESRCH', 'EPERM'], () => process.kill(this.summary.pid, 'SIGKILL'));
    }
    signalAll('SIGHUP');
    signalAll('SIGCONT');
    const deadline = performance.now() + HANG_UP_GRACE_MS;
    const watch = setInterval(() => {
      const overdue = performance.now() >= deadline;
      signalAll(overdue ? 'SIGKILL' : 0);
      if (overdue || groups.size === 0) clearInterval(watch);
    }, 50);
  }

  /** A full journal or a host that is behind pauses the program, and nothing is dropped. */
  regulate(): void {
    this.reader.paused = this.journal.isFull || (this.follower?.isCongested ?? false);
  }

  private record(entry: JournalEntry): void {
    this.journal.add(entry);
    this.forward(entry);
    this.regulate();
  }

  private forward(entry: JournalEntry): void {
    if (!this.follower) return;
    this.delivered = this.journal.offset;
    if (Buffer.isBuffer(entry)) this.follower.send({ type: 'output', pty: this.name }, entry);
    else this.follower.send({ type: 'resized', pty: this.name, size: entry });
  }

  private finish(exitCode: number): void {
    this.input.close();
    closeSync(this.slave);
    this.reader.drainAndClose();
    this.exit = { type: 'exited', pty: this.name, exitCode, at: Date.now() };
    this.follower?.send(this.exit);
  }
}
