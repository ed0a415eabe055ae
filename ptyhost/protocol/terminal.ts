import * as z from 'zod';
import { MAX_COLUMNS, MAX_NAME_LENGTH, MAX_NOTE_LENGTH, MAX_ROWS, MIN_COLUMNS } from './limits';
import { COLORS } from './look';

export const terminalId = z.string().regex(/^[0-9a-f]{10}$/, 'must be 10 hexadecimal digits');

/** An id, a unique prefix of one, or a name. */
export const terminalReference = z.string().min(1, 'must not be empty');

export const terminalName = z
  .string()
  .min(1, 'must not be empty')
  .max(MAX_NAME_LENGTH, `must have at most ${MAX_NAME_LENGTH} characters`)
  .regex(/^\P{Cc}*$/u, 'must not hold control characters');

const between = (least: number, most: number) => {
  const rule = `must be a whole number from ${least} to ${most}`;
  return z.int(rule).min(least, rule).max(most, rule);
};

export const size = z.object({ columns: between(MIN_COLUMNS, MAX_COLUMNS), rows: between(1, MAX_ROWS) });
export type Size = z.infer<typeof size>;

/** Text that reaches `execve`, which would silently cut it at a NUL. */
export const systemString = z.string().regex(/^[^\0]*$/, 'must not hold a NUL character');
export const absolutePath = systemString.startsWith('/', 'must be an absolute path');

export const environment = z.record(systemString, systemString);
export type Environment = z.infer<typeof environment>;

export const program = z.object({
  /** A shell is idle at its prompt. A command is busy for as long as it runs. */
  kind: z.enum(['shell', 'command']),
  file: systemString.min(1, 'must not be empty'),
  args: z.array(systemString),
});
export type Program = z.infer<typeof program>;

export const ending = z.object({
  /** `lost` is a reboot or a dead keeper. `closed`, `slept` and `stopped` are the user's doing. */
  reason: z.enum(['exited', 'lost', 'closed', 'slept', 'stopped']),
  /** As a shell reports it: 128 plus the number of a fatal signal. */
  exitCode: z.int().nullable(),
  at: z.number(),
  /** The exit may be part of a shutdown, and then becomes a loss. Gone once the machine has run on. */
  provisional: z.boolean().optional(),
});
export type Ending = z.infer<typeof ending>;

/** A VS Code tab that shows a terminal. */
export const tab = z.object({
  /** The viewer's pid, which VS Code reports as `Terminal.processId`. */
  pid: z.int(),
  /** `VSCODE_NONCE`, which VS Code keeps when it revives the tab. */
  nonce: z.string().max(100).optional(),
});
export type Tab = z.infer<typeof tab>;

export const agentName = z
  .string()
  .regex(/^[a-z][a-z0-9-]{0,39}$/, 'must be lower-case letters, digits and dashes, such as claude');

/** It reaches command lines and paths, so it can be neither a flag nor a way out of a folder. */
export const conversationId = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,127}$/, 'must be letters, digits, dots and dashes');

export const agentInfo = z.object({
  /** The name of its manifest, such as `claude`. */
  name: z.string(),
  /** As people call it, such as `Claude Code`. */
  label: z.string(),
  state: z.enum(['working', 'waiting', 'done', 'idle', 'error']),
  /** What it is doing or asking, such as `Edit invoice.ts`. */
  step: z.string().nullable(),
  /** When it came into this state. It stays the same under a new host. */
  since: z.number(),
  conversationId: z.string().nullable(),
});
export type AgentInfo = z.infer<typeof agentInfo>;

/** The agent that waking a terminal would bring back. */
export const resumeInfo = z.object({
  agent: z.string(),
  label: z.string(),
  /** Null when it is not known. Waking then starts a shell, and the user picks a conversation. */
  conversationId: z.string().nullable(),
  /** Its permission-bypass flags. They come back only with `allowBypass`, so ask first if there are any. */
  bypass: z.array(z.string()),
});
export type ResumeInfo = z.infer<typeof resumeInfo>;

export const collection = z.enum(['active', 'archived', 'trashed']);
export type Collection = z.infer<typeof collection>;

export const checkout = z.object({ worktree: z.string(), branch: z.string().nullable() });
export type Checkout = z.infer<typeof checkout>;

/** What the user can put on a terminal. Null clears one. */
export const marks = z.object({
  name: terminalName.nullable(),
  list: terminalName.nullable(),
  emoji: z.emoji('must be an emoji').max(32, 'must be a single emoji').nullable(),
  icon: z
    .string()
    .regex(/^[a-z0-9-]{1,60}$/, 'must be the name of a codicon, such as rocket')
    .nullable(),
  color: z.enum(COLORS, `must be one of ${COLORS.join(', ')}`).nullable(),
  note: z.string().max(MAX_NOTE_LENGTH, `must have at most ${MAX_NOTE_LENGTH} characters`).nullable(),
  link: z
    .string()
    .max(MAX_NOTE_LENGTH, 'is too long')
    .regex(/^https?:\/\/[^\s\p{Cc}]+$/iu, 'must be an http or https address')
    .nullable(),
});

export const terminalInfo = z.object({
  ...marks.shape,
  /** Masking can leave any text here, so it is checked again before it is opened. */
  link: z.string().nullable(),
  id: terminalId,
  /** The name that the user gave, else the foreground program's. */
  name: z.string(),
  named: z.boolean(),
  state: z.enum(['running', 'sleeping']),
  collection,
  /** When it came into that collection. */
  movedAt: z.number(),
  pid: z.int().nullable(),
  cwd: z.string(),
  exitCode: z.int().nullable(),
  ending: ending.nullable(),
  viewers: z.int(),
  tabs: z.array(tab),
  /** Null while the terminal sleeps. */
  agent: agentInfo.nullable(),
  /** Null while the terminal runs. */
  resume: resumeInfo.nullable(),
  /** Those that it has had, the latest last. */
  conversations: z.array(z.object({ agent: z.string(), id: z.string() })),
  /** The path of a folder or workspace file, or a key for an empty window. Null when the CLI made it. */
  workspace: z.string().nullable(),
  /** Detached on purpose, so no window reopens it by itself. */
  detached: z.boolean(),
  /** The foreground program. */
  program: z.string(),
  /** What its shell is running, or was when the process ended. */
  command: z.string().nullable(),
  /** What was running before it last woke, until the user runs something. It is offered, never rerun. */
  interrupted: z.string().nullable(),
  git: checkout.nullable(),
  kind: program.shape.kind,
  /** The file that was started, which tells a tab what shell to pose as. */
  file: z.string(),
  size,
  createdAt: z.number(),
});
export type TerminalInfo = z.infer<typeof terminalInfo>;
