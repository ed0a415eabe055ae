// What is stored of a terminal's agent and its conversations.
import * as z from 'zod';
import type { Settings } from '../../protocol/settings';
import { type AgentInfo, agentInfo, conversationId, type ResumeInfo } from '../../protocol/terminal';
import { mask, maskParts } from './masking';

const MAX_CONVERSATIONS = 100;
const flags = z.array(z.array(z.string())).default([]);

/** How an agent was started, and so how it is started again. */
const setup = z.object({
  cwd: z.string().optional(),
  /** Where its program was, for one that is not on PATH. */
  file: z.string().optional(),
  flags,
  bypass: flags,
  /** Only what the agent's manifest allows. */
  environment: z.record(z.string(), z.string()).optional(),
  /** A flag or variable held a credential, and has been left out. */
  masked: z.boolean().optional(),
});
export type Setup = z.infer<typeof setup>;

export const conversationRecord = setup.extend({ agent: z.string(), id: conversationId });
export type ConversationRecord = z.infer<typeof conversationRecord>;

export const agentRecord = agentInfo.extend({
  conversationId: conversationId.nullable(),
  setup,
  /** Null from the start of a terminal until the agent's process has been seen. */
  process: z.object({ pid: z.int(), started: z.string(), group: z.int() }).nullable(),
  /** The process that runs its hooks, which may be a child of a wrapper. */
  reporter: z.int().optional(),
  /** The id is that of its command line, and the agent has not confirmed it. */
  assumed: z.boolean().optional(),
  /** The conversation that this one branched from, since a branch may have no transcript before its first prompt. */
  forkOf: conversationId.optional(),
  transcript: z.string().optional(),
  /** The best source that has told its state. A lesser one no longer counts. */
  source: z.enum(['title', 'hook', 'status']).optional(),
  /** Its signals up to this offset of the output are in this record. */
  offset: z.number(),
  /** It has exited. That may be part of a shutdown, so it can be resumed until the machine has run on. */
  exitedAt: z.number().optional(),
});
export type AgentRecord = z.infer<typeof agentRecord>;

export function agentInfoOf(agent: AgentRecord | null): AgentInfo | null {
  if (!agent || agent.exitedAt) return null;
  const { name, label, state, step, since, conversationId } = agent;
  return {
    name,
    label,
    state,
    step: state === 'idle' || state === 'done' ? null : step,
    since,
    conversationId,
  };
}

export const bypassOf = ({ bypass }: Setup) => bypass.map((words) => words.join(' '));

export function resumeInfoOf(agent: AgentRecord | null): ResumeInfo | null {
  if (!agent) return null;
  const { name, label, setup, conversationId, forkOf } = agent;
  return { agent: name, label, conversationId: conversationId ?? forkOf ?? null, bypass: bypassOf(setup) };
}

/** Puts the agent's conversation last. */
export function withConversation(had: ConversationRecord[], agent: AgentRecord | null): ConversationRecord[] {
  if (!agent?.conversationId) return had;
  const { name, conversationId, setup } = agent;
  const others = had.filter((each) => each.agent !== name || each.id !== conversationId);
  return [...others, { ...setup, agent: name, id: conversationId }].slice(-MAX_CONVERSATIONS);
}

/** A record is written at each step of its agent, and masking a hundred conversations each time would show. */
const storedSetups = new WeakMap<Setup, Setup>();

export function storableSetup<Own extends Setup>(own: Own): Own {
  const known = storedSetups.get(own);
  if (known) return known as Own;
  const isClean = (words: string[]) => maskParts(words, ' ').join() === words.join();
  const variables = Object.entries(own.environment ?? {});
  const stored = {
    ...own,
    cwd: own.cwd && mask(own.cwd),
    file: own.file && mask(own.file),
    flags: own.flags.filter(isClean),
    bypass: own.bypass.filter(isClean),
    environment: own.environment && Object.fromEntries(variables.filter(isClean)),
    masked: own.masked || ![...own.flags, ...own.bypass, ...variables].every(isClean) || undefined,
  };
  storedSetups.set(own, stored);
  return stored;
}

export function storableAgent(agent: AgentRecord, { storeText }: Settings): AgentRecord {
  const { setup, step, transcript } = agent;
  return {
    ...agent,
    setup: storableSetup(setup),
    step: storeText ? step && mask(step) : null,
    transcript: transcript && mask(transcript),
  };
}
