import * as z from 'zod';
import { DEFAULT_SCROLLBACK, MAX_SCROLLBACK } from './limits';

/** What the extension copies from VS Code's settings. A bad value costs that one setting. */
export const settings = z.object({
  scrollback: z.int().min(0).max(MAX_SCROLLBACK).catch(DEFAULT_SCROLLBACK),
  unicodeVersion: z.enum(['6', '11']).catch('11'),
  detachKey: z.string().optional().catch(undefined),
});
export type Settings = z.infer<typeof settings>;
