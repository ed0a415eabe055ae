// What the host asks of the worker that reads transcripts.
import type { ErrorKind } from '../../protocol/errors';
import type { ConversationInfo } from '../../protocol/history-messages';
import type { Params } from '../../protocol/messages';
import type { Environment } from '../../protocol/terminal';
import type { TranscriptSource } from '../transcripts/source';

/** One folder in which one agent keeps transcripts. */
export interface Home {
  agent: string;
  label: string;
  source: TranscriptSource;
  path: string;
  /** What leads the agent there. */
  environment: Environment;
}

/** A terminal has, or had, a conversation. */
export interface Holding {
  agent: string;
  id: string;
  terminal: NonNullable<ConversationInfo['terminal']>;
}

export interface ListQuestion extends Pick<Params<'history/list'>, 'project' | 'limit'> {
  kind: 'list';
  /** The one to show comes first. */
  holdings: Holding[];
  /** Leaves out conversations that have no holding. */
  onlyHeld: boolean;
}

export interface UsageQuestion extends Omit<Params<'history/usage'>, 'environment' | 'cwd' | 'agent'> {
  kind: 'usage';
}

export interface Job {
  question: ListQuestion | UsageQuestion;
  homes: Home[];
  /** Whether what has been read may be kept on disk. */
  mayStore: boolean;
}

export type Reply<Answer> = { answer: Answer } | { kind: ErrorKind; message: string };

export interface CachePlace {
  path: string;
  /** Another build may read transcripts differently, so it starts afresh. */
  build: string;
}
