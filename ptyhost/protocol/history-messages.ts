import * as z from 'zod';
import type { Environment } from './terminal';

/** Titles and recaps are masked, but they are still anyone's text. */
export interface ConversationInfo {
  /** The name of its agent's manifest. */
  agent: string;
  label: string;
  id: string;
  /** Where it began. */
  folder: string | null;
  provider: string | null;
  model: string | null;
  effort: string | null;
  /** The user's title, else the agent's, else the first prompt. */
  title: string | null;
  recap: string | null;
  /** The input of the last request, cached or not. */
  contextTokens: number | null;
  contextWindow: number | null;
  lastRequestAt: number;
  /** The last turn has no answer, or none yet. */
  cutOff: boolean;
  /** The terminal that has it (`current`), or else one that had it. */
  terminal: { id: string; name: string; current: boolean } | null;
  path: string;
  /** The variable that the agent needs in order to find it, if its home was moved. */
  environment: Environment;
}

/** The four do not overlap. `output` includes reasoning. */
export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export interface Usage extends Tokens {
  total: number;
  requests: number;
}

export const usageGroup = z.enum(['day', 'model', 'project', 'agent']);
export type UsageGroup = z.infer<typeof usageGroup>;

/** Has the groups that were asked for. A `project` is a git worktree, or else a folder. */
export type UsageRow = Partial<Record<UsageGroup, string | null>> & Usage;

export const historyRequests = {};
