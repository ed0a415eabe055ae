import { homedir } from 'node:os';
import { resolve } from 'node:path';
import * as z from 'zod';

/** A manifest's `transcripts` block. */
export const transcriptSource = z.strictObject({
  format: z.enum(['claude', 'codex', 'gemini', 'opencode', 'copilot', 'pi']),
  home: z.strictObject({
    /** The environment variable that moves the home. */
    variable: z
      .string()
      .regex(/^[A-Za-z_]\w*$/, 'must be the name of a variable')
      .optional(),
    default: z.string().regex(/^(~$|~?\/)[^\0]*$/, 'must start with / or ~/'),
  }),
  /** Glob patterns. */
  files: z
    .array(z.string().regex(/^(?![/~]|(.*\/)?\.\.(\/|$))[^\0]+$/, 'must be a pattern inside the home'))
    .min(1, 'must hold a pattern'),
});
export type TranscriptSource = z.infer<typeof transcriptSource>;

/** The home that the agent uses when it starts with this environment in this folder. */
export function homeOf({ home }: TranscriptSource, environment: NodeJS.ProcessEnv, cwd: string): string {
  const moved = home.variable && environment[home.variable];
  const userHome = environment.HOME || homedir();
  return resolve(
    cwd,
    (moved || home.default).replace(/^~(?=\/|$)/, () => userHome),
  );
}
