import * as z from 'zod';
import type { Settings } from '../../protocol/settings';
import { program, terminalInfo } from '../../protocol/terminal';
import { agentRecord, conversationRecord, storableAgent, storableSetup } from './agent-record';
import { mask, maskParts } from './masking';

/** What is stored of a terminal. */
export const terminalRecord = terminalInfo
  .pick({
    id: true,
    collection: true,
    movedAt: true,
    cwd: true,
    workspace: true,
    detached: true,
    size: true,
    createdAt: true,
    list: true,
    emoji: true,
    icon: true,
    color: true,
    note: true,
    link: true,
    git: true,
    command: true,
    interrupted: true,
  })
  .extend({
    name: z.string().nullable(),
    /** `masked` means that the stored arguments lack a credential, and so cannot be run. */
    program: program.extend({ masked: z.boolean().optional() }),
    agent: agentRecord.nullable().default(null),
    /** Those that it has had, the latest last. */
    conversations: z.array(conversationRecord).default([]),
    /** How many processes it has had. Tells a keeper's pty from an earlier one of the same terminal. */
    runs: z.int(),
    /** Null while it should be running. The user's close is stored here before the process has gone. */
    ending: terminalInfo.shape.ending,
  });
export type TerminalRecord = z.infer<typeof terminalRecord>;

export const RECORD = { format: 1, schema: terminalRecord };

type Wish = Pick<TerminalRecord, 'id' | 'cwd' | 'program' | 'size'> & Partial<TerminalRecord>;

export function newRecord(wish: Wish): TerminalRecord {
  const now = Date.now();
  const unset = {
    name: null,
    workspace: null,
    list: null,
    emoji: null,
    icon: null,
    color: null,
    note: null,
    link: null,
  };
  const fresh = {
    git: null,
    command: null,
    interrupted: null,
    ending: null,
    detached: false,
    runs: 0,
    agent: null,
    conversations: [],
    createdAt: now,
    movedAt: now,
  };
  return { ...unset, ...fresh, collection: 'active', ...wish };
}

/** The record as it may reach the disk. */
export function storable(record: TerminalRecord, settings: Settings): TerminalRecord {
  const { storeText } = settings;
  const masked = (text: string | null) => text && mask(text);
  const { program, git } = record;
  const [file = '', ...args] = maskParts([program.file, ...program.args], ' ');
  const lostSome = file !== program.file || args.some((arg, index) => arg !== program.args[index]);
  return {
    ...record,
    name: masked(record.name),
    list: masked(record.list),
    note: masked(record.note),
    link: masked(record.link),
    cwd: mask(record.cwd),
    git: git && { worktree: mask(git.worktree), branch: masked(git.branch) },
    command: storeText ? masked(record.command) : null,
    interrupted: storeText ? masked(record.interrupted) : null,
    agent: record.agent && storableAgent(record.agent, settings),
    conversations: record.conversations.map(storableSetup),
    program: lostSome ? { ...program, file, args, masked: true } : program,
  };
}
