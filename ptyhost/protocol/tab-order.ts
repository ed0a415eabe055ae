// What a window and the viewers of its tabs tell each other. Viewers outlive updates, so these only ever gain
// optional parts.
import type { ErrorKind } from './errors';
import type { Method, Params } from './messages';

/** Which terminal a tab shows, and how. */
export interface Showing {
  terminal: string;
  /** The machine, unless it is this one. */
  ssh?: string;
  readOnly?: boolean;
}

/** Reaches the viewer of a new tab through the launcher. */
export interface TabOrder extends Showing {
  /** The state folder. The tab's environment may name another. */
  root: string;
  /** Present when the tab is to start the terminal. */
  create?: { workspace: string };
  /** An errand follows, which starts the terminal. */
  awaitsErrand?: boolean;
  /** False when a sleeping agent is to wait for Enter. */
  resumesAgents?: boolean;
}

/** A request without the parts that come from the tab. */
export type Wish<M extends Method> = Omit<Params<M>, 'id' | 'context' | 'environment' | 'shell' | 'size'>;
export type AgentWish = Wish<'agent/start'> | Wish<'agent/open'> | Wish<'agent/openIn'>;

/** A request that the viewer makes for the window, since only it has the tab's shell and environment. */
export interface Errand {
  id: string;
  wish: AgentWish;
}

/** What a viewer publishes for as long as it runs. */
export interface TabReport extends Showing {
  /** When its process started, which tells it from a later one with its pid. */
  started: string | undefined;
  nonce: string | undefined;
  columns: number;
  rows: number;
  /** The last errand that it has run. */
  errand?: { id: string; error?: { kind: ErrorKind; message: string } };
  /** When it woke a shell in place of an agent whose conversation is not known. */
  lackedConversationAt?: number;
}

/** Asks a tab's viewer to look for an errand, and to make VS Code read its title again. Others ignore this signal. */
export const NUDGE_SIGNAL = 'SIGURG';
