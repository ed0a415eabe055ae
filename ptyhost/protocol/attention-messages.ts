// What happens in terminals, and how it reaches the user.
import * as z from 'zod';
import { request } from './request';
import { type AgentInfo, agentInfo, terminalId, terminalReference } from './terminal';

const at = z.number();

/** Something that a person who was away would want to know. */
export const happening = z.discriminatedUnion('type', [
  /** Only a shell with command marks tells the exit code. */
  z.object({
    type: z.literal('command'),
    at,
    text: z.string().nullable(),
    exitCode: z.int().nullable(),
    seconds: z.number().nullable(),
  }),
  z.object({
    type: z.literal('agent'),
    at,
    label: z.string(),
    state: agentInfo.shape.state,
    text: z.string().nullable(),
  }),
  /** A bell has no text. OSC 9 and 777 do. */
  z.object({ type: z.literal('alert'), at, text: z.string().nullable() }),
  z.object({ type: z.literal('exit'), at, exitCode: z.int().nullable(), seconds: z.number().nullable() }),
]);
export type Happening = z.infer<typeof happening>;

/** A line of `holdfast watch`. Every change of an agent is one, and not only those that a recap keeps. */
export type WatchEvent = { id: string; name: string } & (
  | Exclude<Happening, { type: 'agent' }>
  | { type: 'agent'; at: number; agent: AgentInfo | null }
  | { type: 'start' | 'delete'; at: number }
);

/** What happened in one terminal since a person last saw it. */
export interface Recap {
  id: string;
  name: string;
  seenAt: number;
  unreadOutput: boolean;
  happenings: Happening[];
}

export interface Notification {
  terminal: string;
  /** Anyone's text: never to be read as markup. */
  message: string;
  severity: 'info' | 'warning' | 'error';
}

export const attentionRequests = {
  /** Starts the `attention/event` stream. */
  'attention/watch': request<null>()({}),
  /** A window says whether it has the focus, and which terminals it shows. From then on it gets the other events. */
  'attention/presence': request<null>()({
    workspace: z.string(),
    focused: z.boolean(),
    showing: z.array(terminalId),
  }),
  /** Only terminals with something to tell. */
  'attention/recap': request<Recap[]>()({
    terminal: terminalReference.optional(),
    markSeen: z.boolean().optional(),
  }),
};

export interface AttentionEvents {
  'attention/event': WatchEvent;
  /** To every window. One with nothing to tell replaces an earlier one. */
  'attention/recap': Recap;
  /** To one window. */
  'attention/notify': Notification;
  /** The user clicked a desktop notification. To one window. */
  'attention/reveal': { terminal: string };
}
