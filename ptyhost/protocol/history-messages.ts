import * as z from 'zod';
import { request } from './request';
import { absolutePath, type Environment, environment, terminalReference } from './terminal';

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

export const usageGroup = z.enum(
  ['day', 'model', 'project', 'agent'],
  'must be day, model, project or agent',
);
export type UsageGroup = z.infer<typeof usageGroup>;

/** Has the groups that were asked for. A `project` is a git worktree, or else a folder. */
export type UsageRow = Partial<Record<UsageGroup, string | null>> & Usage;

const LIMIT_RULE = 'must be a whole number above zero';
const day = z.iso.date('must be a day such as 2026-03-31');

const scope = {
  /** The caller's, whose variables may move an agent's home. It is not kept. */
  environment,
  /** What a relative home is relative to. */
  cwd: absolutePath.optional(),
  /** Only conversations that began in this folder or under it. */
  project: absolutePath.optional(),
  agent: z.string().optional(),
};

/** `problems` names the transcripts that could not be read. */
export const historyRequests = {
  /** The latest first. `total` counts those beyond the limit too. */
  'history/list': request<{ conversations: ConversationInfo[]; total: number; problems: string[] }>()({
    ...scope,
    terminal: terminalReference.optional(),
    limit: z.int(LIMIT_RULE).min(1, LIMIT_RULE).optional(),
  }),
  /** One row for each combination of the groups, by day and then the largest first. */
  'history/usage': request<{ rows: UsageRow[]; total: Usage; problems: string[] }>()({
    ...scope,
    by: z.array(usageGroup),
    /** An IANA name, which decides when a day begins. */
    timeZone: z.string().max(100),
    since: day.optional(),
    until: day.optional(),
  }),
};
