// Looking at many terminals without attaching to any.
import * as z from 'zod';
import { MAX_PATTERN_LENGTH, MAX_RUNNING_TERMINALS, MAX_SEARCH_MATCHES } from './limits';
import { request } from './request';
import { terminalId, terminalReference } from './terminal';

export interface SearchMatch {
  id: string;
  name: string;
  /** Counted from 1 at the oldest line that is kept. Wrapped rows are one line. */
  line: number;
  /** The line, cut down around the match if it is long. `start` and `end` are places in it. */
  text: string;
  start: number;
  end: number;
  before: string[];
  after: string[];
}

export const glanceRequests = {
  /** Over the scrollback of running terminals and the saved text of sleeping ones, but not the trash. */
  'terminal/search': request<{ matches: SearchMatch[]; truncated: boolean }>()({
    /** A regular expression unless `literal`. Case counts only if it has a capital letter. */
    pattern: z.string().min(1, 'must not be empty').max(MAX_PATTERN_LENGTH, 'is too long'),
    literal: z.boolean().optional(),
    terminal: terminalReference.optional(),
    context: z.int().min(0).max(20).optional(),
    /** The newest matches of each terminal are kept, shared fairly between terminals. */
    limit: z.int().min(1).max(MAX_SEARCH_MATCHES).optional(),
  }),
  /** Replaces the set of terminals for which this client gets `preview/screen`, at once and on each change. */
  'preview/watch': request<null>()({ terminals: z.array(terminalId).max(MAX_RUNNING_TERMINALS) }),
};

export interface GlanceEvents {
  /** Text, SGR sequences and CR LF alone. A line longer than `columns` wraps. */
  'preview/screen': { id: string; text: string; columns: number };
}
