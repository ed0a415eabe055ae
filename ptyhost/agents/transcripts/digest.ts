import type { Tokens } from '../../protocol/history-messages';
import type { Field } from './fields';

/** What a transcript says of its conversation, as far as it has been read. */
export interface Digest {
  id?: string;
  /** Where it began. */
  folder?: string;
  provider?: string;
  model?: string;
  effort?: string;
  /** Given by the user. */
  title?: string;
  generatedTitle?: string;
  firstPrompt?: string;
  recap?: string;
  contextTokens?: number;
  contextWindow?: number;
  lastRequestAt?: number;
  hasTurns?: boolean;
  /** The last turn has no answer. */
  cutOff?: boolean;
  /** A subagent's, or put away by the user. Its tokens count, but it is not listed or resumed. */
  aside?: boolean;
  /** The id under which it went on. */
  continuedIn?: string;
  /** Scopes the keys of requests, where they have no ids of their own. */
  lineage?: string;
}

/** One request to a model. Its copies, in this transcript or a fork, have the same key. */
export interface Spending extends Tokens {
  key: string;
  at: number | undefined;
  model: string | undefined;
}

export type Spend = (spending: Spending) => void;

/** A transcript that is one JSON entry a line. */
export interface LineFormat {
  /** What the place of the file tells. */
  begin?(path: string): Digest;
  read(entry: NonNullable<Field>, digest: Digest, spend: Spend): void;
  /** Titles by id, where they are kept apart from the transcripts. */
  titles?(home: string): Promise<Map<string, string>>;
}

export const totalOf = ({ input, output, cacheRead, cacheWrite }: Tokens) =>
  input + output + cacheRead + cacheWrite;

export const titleOf = ({ title, generatedTitle, firstPrompt }: Digest) =>
  title ?? generatedTitle ?? firstPrompt ?? null;

export function isConversation(digest: Digest): digest is Digest & { id: string } {
  return Boolean(digest.id && digest.hasTurns && !digest.aside);
}

export function notePrompt(digest: Digest, text: string | undefined, at: number | undefined): void {
  digest.hasTurns = true;
  digest.cutOff = true;
  digest.firstPrompt ??= text;
  digest.lastRequestAt = at ?? digest.lastRequestAt;
}

/** A request of the conversation itself, whose input is therefore its context. */
export function noteRequest(digest: Digest, request: Spending, spend: Spend): void {
  digest.hasTurns = true;
  digest.model = request.model ?? digest.model;
  digest.lastRequestAt = request.at ?? digest.lastRequestAt;
  digest.contextTokens = totalOf(request) - request.output || digest.contextTokens;
  spend(request);
}

/** For agents whose count of input includes what was cached. */
export function withCacheApart({ input, output, cacheRead, cacheWrite }: Tokens): Tokens {
  return { input: Math.max(0, input - cacheRead - cacheWrite), output, cacheRead, cacheWrite };
}
