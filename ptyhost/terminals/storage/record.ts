import * as z from 'zod';
import { program, terminalInfo } from '../../protocol/terminal';

export const RECORD_FORMAT = 1;

/** What is stored of a terminal. */
export const terminalRecord = terminalInfo
  .pick({
    id: true,
    collection: true,
    cwd: true,
    workspace: true,
    detached: true,
    size: true,
    createdAt: true,
  })
  .extend({
    format: z.literal(RECORD_FORMAT),
    name: z.string().nullable(),
    program,
    /** Null while it should be running. The user's close is stored here before the process has gone. */
    ending: terminalInfo.shape.ending,
  });
export type TerminalRecord = z.infer<typeof terminalRecord>;
