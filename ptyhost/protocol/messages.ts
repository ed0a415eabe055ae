// Every message between a client and the host. Clients import its types alone, so they never load zod.
import * as z from 'zod';
import { agentRequests } from './agent-messages';
import { type AttentionEvents, attentionRequests } from './attention-messages';
import type { Build } from './build';
import { type GlanceEvents, glanceRequests } from './glance-messages';
import { historyRequests } from './history-messages';
import { type Layout, layout } from './layout';
import { MAX_INPUT_BYTES, MAX_PATTERN_LENGTH } from './limits';
import { request } from './request';
import {
  absolutePath,
  collection,
  type Ending,
  environment,
  marks,
  program,
  type Size,
  size,
  type TerminalInfo,
  tab,
  terminalId,
  terminalName,
  terminalReference,
} from './terminal';
import { context, wake } from './wake';

const terminal = terminalReference;
const token = z.string().min(1).max(128);
const offset = z.int().min(0);
const input = {
  /** Rises with each message of one sender. The keeper drops a number that it has seen. */
  sequence: z.int().min(1),
  /** Base64, since input need not be UTF-8. */
  data: z.string().max(Math.ceil(MAX_INPUT_BYTES / 3) * 4),
};

/** The caller has asked the user, so a running process may be ended first. */
const end = z.boolean().optional();

type Named = Pick<TerminalInfo, 'id' | 'name'>;
type Unstarted = Named & { cause: string };
interface SaveInfo {
  name: string | null;
  savedAt: number;
  terminals: number;
}

export interface HostInfo extends Build {
  protocol: number;
  pid: number;
}

/**
 * Messages under `session/` and `viewer/` are lasting: viewers outlive updates, so these only ever gain
 * optional parts.
 */
export const requests = {
  'session/hello': request<{ nonce: string; proof: string }>()({ nonce: token }),
  'session/authenticate': request<HostInfo>()({ proof: token }),
  /** Sent by a host that is ready to take over. */
  'session/stepDown': request<null>()({}),
  /** A newer build could not start, so this host goes on, and tells the user. */
  'session/updateFailed': request<null>()({ version: z.string(), cause: z.string() }),
  /** Ends every process and the host. */
  'session/stop': request<{ stopped: number }>()({}),

  /** A connection carries one viewer. Output starts with a repaint, unless it can resume at `offset`. */
  'viewer/attach': request<{ id: string }>()({
    terminal,
    /** Names the viewer across reconnections. */
    viewer: token,
    size,
    offset: offset.optional(),
    /** The viewer has shown this terminal before, and is only reconnecting. */
    painted: z.boolean().optional(),
    readOnly: z.boolean().optional(),
    /** The viewer made the terminal, or set its size under the last host. */
    leads: z.boolean().optional(),
    tab: tab.optional(),
    /** The viewer's own addresses of the editor, git askpass and ssh-agent. */
    environment: environment.optional(),
  }),
  'viewer/input': request<null>()(input),

  /** With the `id` of a terminal that exists, returns it and starts nothing, so it is safe to repeat. */
  'terminal/create': request<TerminalInfo>()({
    id: terminalId,
    ...marks.partial().shape,
    workspace: z.string().optional(),
    cwd: absolutePath,
    program,
    environment,
    size,
    context,
  }),
  'terminal/list': request<TerminalInfo[]>()({ all: z.boolean().optional() }),
  /** Lists terminals, then sends every event but a viewer's. */
  'terminal/watch': request<TerminalInfo[]>()({ all: z.boolean().optional() }),
  /** Of several terminals with one name, it takes the one in the collection `prefer`, or else an active one. */
  'terminal/find': request<TerminalInfo>()({ terminal, prefer: collection.optional() }),
  /** `busy` means that closing it would interrupt something. */
  'terminal/get': request<TerminalInfo & { busy: boolean }>()({ terminal }),
  'terminal/update': request<TerminalInfo>()({
    terminal,
    ...marks.partial().shape,
    workspace: z.string().optional(),
    detached: z.boolean().optional(),
  }),
  'terminal/input': request<null>()({ terminal, sender: token, ...input }),
  'terminal/read': request<{ text: string }>()({ terminal, scrollback: z.boolean().optional() }),
  'terminal/waitForExit': request<Ending>()({ terminal }),
  'terminal/waitForText': request<{ match: string }>()({
    terminal,
    pattern: z.string().max(MAX_PATTERN_LENGTH, 'is too long'),
  }),
  /** Erases the scrollback and the screen above the cursor, for every viewer. */
  'terminal/clear': request<null>()({ terminal }),
  /** Paints the tab whose viewer has this pid from scratch, and learns its colours again. */
  'terminal/repaint': request<null>()({ terminal, pid: z.int() }),
  /** Trashes the record and ends the process. Answers once the process is gone. */
  'terminal/close': request<TerminalInfo>()({ terminal }),
  'terminal/sleep': request<TerminalInfo>()({ terminal }),
  /** Leaves a running terminal as it is. */
  'terminal/wake': request<TerminalInfo>()({ terminal, ...wake }),
  'terminal/move': request<TerminalInfo>()({ terminal, collection, end }),
  'terminal/delete': request<null>()({ terminal: terminalId, end }),
  'terminal/lastClosed': request<TerminalInfo>()({ workspace: z.string().optional() }),

  'saves/save': request<SaveInfo>()({ name: terminalName.optional() }),
  'saves/list': request<SaveInfo[]>()({}),
  'saves/delete': request<null>()({ name: terminalName }),
  /** With no name, starts every terminal that was lost. */
  'saves/restore': request<{ started: TerminalInfo[]; skipped: Unstarted[]; failed: Unstarted[] }>()({
    name: terminalName.optional(),
    ...wake,
  }),
  /** Ignored while a restored layout waits to be taken. */
  'layout/set': request<null>()({ workspace: z.string(), layout }),
  /** Hands over, once, the layout that `saves/restore` brought back for this workspace. */
  'layout/takeRestored': request<Layout | null>()({ workspace: z.string() }),

  ...agentRequests,
  ...historyRequests,
  ...glanceRequests,
  ...attentionRequests,

  /** From now on this connection does not keep the host from its idle exit. */
  'host/letIdle': request<null>()({}),
  'host/gc': request<{ deleted: Named[]; trashed: Named[]; builds: string[] }>()({
    dryRun: z.boolean().optional(),
  }),
  /** What has gone wrong in the background, such as a damaged file. Each is handed out once, unless `all`. */
  'host/problems': request<string[]>()({ all: z.boolean().optional() }),
};

/** From a client to the host. */
export const notices = {
  /** `settling` marks a size that the editor chose while it laid out a new tab. */
  /** `garbled`: a paint may have been drawn at another size than its own, so the viewer needs another. */
  'viewer/resize': z.object({ size, settling: z.boolean().optional(), garbled: z.boolean().optional() }),
  /** This many more bytes of output have reached the tty. */
  'viewer/shown': z.object({ bytes: offset }),
};

/** From the host to a client. */
export interface Events extends AttentionEvents, GlanceEvents {
  /**
   * `data` is base64. `offset` is where to resume after it; without one, the viewer needs a repaint. A paint is
   * right only on a tty of the size that it is `paintedFor`.
   */
  'viewer/output': { data: string; offset?: number; paintedFor?: Size };
  'viewer/state': { leads: boolean; program: string; cwd?: string };
  /** Follows the last output. */
  'viewer/ended': Ending;
  'terminal/changed': TerminalInfo;
  'terminal/removed': { id: string };
  'layout/restored': { workspace: string };
  /** `host/problems` has news. */
  'host/problem': Record<string, never>;
}

export type Method = keyof typeof requests;
export type Params<M extends Method> = z.infer<(typeof requests)[M]['params']>;
export type Result<M extends Method> = (typeof requests)[M]['result'];
export type Notice = keyof typeof notices;
export type NoticeParams<N extends Notice> = z.infer<(typeof notices)[N]>;
