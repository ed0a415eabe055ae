import * as z from 'zod';
import { environment, program, size } from './terminal';

/** What a child of the caller would inherit. Only a keeper with the same context may start it. */
export const context = z.string().regex(/^[0-9a-f]{12}$/);

/** What a request needs in order to start a sleeping terminal. */
export const wake = {
  context,
  environment,
  /** The waker's shell, which a terminal starts unless it was made with a command. */
  shell: program.omit({ kind: true }),
  /** Start the shell even so, and resume no agent. The terminal is a shell from then on. */
  asShell: z.boolean().optional(),
  /** Start without the old screen, and resume no agent. */
  fresh: z.boolean().optional(),
  /** The user has confirmed that an agent gets its permission-bypass flags back. Else it resumes without them. */
  allowBypass: z.boolean().optional(),
  size: size.optional(),
};
