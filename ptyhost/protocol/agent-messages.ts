import * as z from 'zod';
import { MAX_PROMPT_LENGTH } from './limits';
import { request } from './request';
import {
  type AgentInfo,
  absolutePath,
  agentInfo,
  agentName,
  conversationId,
  environment,
  marks,
  systemString,
  type TerminalInfo,
  terminalId,
  terminalReference,
} from './terminal';
import { wake } from './wake';

export interface Integration {
  /** `automatic` agents need none. `missing` ones show their state at most, and cannot be resumed by id. */
  state: 'automatic' | 'installed' | 'missing';
  /** The agent's config file that installing edits. */
  file: string | null;
}

export interface KnownAgent {
  name: string;
  label: string;
  /** Its program is on the PATH of the caller's shell. */
  installed: boolean;
  canResume: boolean;
  canFork: boolean;
  takesPrompt: boolean;
  integration: Integration;
}

const { context, shell, size, allowBypass } = wake;
/** An agent runs with the caller's environment, and leaves the caller's shell behind when it exits. */
const caller = { context, environment, shell, size };
/** With the `id` of a terminal that exists, a request returns it and starts nothing, so it is safe to repeat. */
const newTerminal = { id: terminalId, ...marks.partial().shape, workspace: z.string().optional() };
const conversation = {
  agent: agentName,
  conversation: conversationId,
  /** Branch it, and leave the original as it is. */
  fork: z.boolean().optional(),
  /** The conversation's folder, for one that no terminal has had. */
  cwd: absolutePath.optional(),
  allowBypass,
};

export const agentRequests = {
  'agent/list': request<KnownAgent[]>()({ environment, shell }),
  /** The caller asks the user before it installs. */
  'agent/integration': request<Integration>()({
    agent: agentName,
    action: z.enum(['install', 'uninstall', 'status']),
    environment,
    shell,
  }),
  'agent/start': request<TerminalInfo>()({
    ...newTerminal,
    ...caller,
    agent: agentName,
    cwd: absolutePath,
    prompt: systemString
      .max(MAX_PROMPT_LENGTH, `must have at most ${MAX_PROMPT_LENGTH} characters`)
      .optional(),
    /** A new branch. The agent starts in a new worktree of it, beside the repository that holds `cwd`. */
    worktree: systemString.min(1, 'must not be empty').optional(),
  }),
  /** Resumes or forks in a new terminal. Resuming one that a terminal is running fails with `ConversationOpen`. */
  'agent/open': request<TerminalInfo>()({ ...newTerminal, ...caller, ...conversation }),
  /** The same in a terminal that exists. A running one is put to sleep first, which needs `end`. */
  'agent/openIn': request<TerminalInfo>()({
    terminal: terminalReference,
    end: z.boolean().optional(),
    ...caller,
    ...conversation,
  }),
  /** The permission-bypass flags that `allowBypass` would bring back for a conversation. */
  'agent/bypassOf': request<string[]>()({ agent: agentName, conversation: conversationId }),
  /** Answers once the terminal's agent is in one of these states, which it may be already. */
  'agent/wait': request<AgentInfo>()({
    terminal: terminalReference,
    states: z.array(agentInfo.shape.state).min(1),
  }),
};
