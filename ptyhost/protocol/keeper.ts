// Between a host and a keeper. Keepers run for weeks beside newer hosts, so these messages only ever gain
// optional parts, and both sides ignore what they do not know. A message may carry bytes as its body.
import type { Environment, Size } from './terminal';

export interface PtyStart {
  file: string;
  args: string[];
  cwd: string;
  environment: Environment;
  size: Size;
}

export interface PtySummary {
  /** The host's name for it. */
  pty: string;
  pid: number;
  /** Opaque to the keeper. Lets a host rebuild a record that never reached the disk. */
  label: string;
  /** The hosts that asked for its replay and died before `rebuilt`. */
  failedReplays: number;
}

/** A point in a pty's journal, which holds its output and resizes in order. */
export interface JournalPoint {
  resizes: number;
  /** Bytes of output. */
  offset: number;
  size: Size;
}

export type ToKeeper =
  /** Another host is about to connect, so the keeper need not start one. */
  | { type: 'handingOver'; pty?: undefined }
  | { type: 'spawn'; pty: string; label: string; start: PtyStart }
  /** Asks for the checkpoint, the journal since, and all that follows. */
  | { type: 'follow'; pty: string }
  /** The host has survived the replay. */
  | { type: 'rebuilt'; pty: string }
  /** Body: the screen at `point`. The journal up to there is dropped. */
  | { type: 'checkpoint'; pty: string; point: JournalPoint }
  /** Body: the input. Dropped unless `sequence` is the highest yet from this sender. A person has `typed` it. */
  | { type: 'input'; pty: string; sender: string; sequence: number; typed?: boolean }
  | { type: 'resize'; pty: string; size: Size }
  /** Hangs up on the process and these other process groups, and kills what stays. */
  | { type: 'end'; pty: string; groups: number[] }
  /** The host has recorded the exit. */
  | { type: 'release'; pty: string };

export type FromKeeper =
  | { type: 'hello'; context: string; directory: string; ptys: PtySummary[] }
  | { type: 'spawned'; pty: string; pid: number }
  | { type: 'spawnFailed'; pty: string; reason: string }
  /** Body: the last checkpoint, or nothing. Output before `delivered` has reached an earlier host. */
  | { type: 'replay'; pty: string; point: JournalPoint; delivered: number }
  | { type: 'replayed'; pty: string }
  /** Body: the output. */
  | { type: 'output'; pty: string }
  | { type: 'resized'; pty: string; size: Size }
  /** One for each `input`, in order. Held back while the program is far behind. */
  | { type: 'accepted'; pty: string }
  /** Follows the last output. */
  | { type: 'exited'; pty: string; exitCode: number; at: number };
