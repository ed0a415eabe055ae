import * as z from 'zod';
import { DEFAULT_SCROLLBACK, MAX_SCROLLBACK } from './limits';

/** What the extension copies from VS Code's settings. A bad value costs that one setting. */
export const settings = z.object({
  scrollback: z.int().min(0).max(MAX_SCROLLBACK).catch(DEFAULT_SCROLLBACK),
  unicodeVersion: z.enum(['6', '11']).catch('11'),
  /** Off, no screen, log or entered command reaches the disk. A bad value errs on that side. */
  storeText: z.boolean().default(true).catch(false),
  /** Lines of scrollback that are stored above the last screen. */
  replayLines: z.int().min(0).max(DEFAULT_SCROLLBACK).catch(0),
  outputLogs: z.boolean().catch(false),
  /** Zero keeps for ever, and so does a bad value. */
  trashDays: z.number().min(0).default(7).catch(0),
  sleepingDays: z.number().min(0).default(30).catch(0),
  notifications: z.boolean().catch(true),
  /** A command that ran at least this long is notified of. */
  longCommandSeconds: z.number().min(0).catch(30),
  keepAwake: z.boolean().catch(true),
  detachKey: z.string().optional().catch(undefined),
});
export type Settings = z.infer<typeof settings>;

/** A doubt about `storeText` stores no more text. Only a clear "off" also deletes what there is. */
export type HostSettings = Settings & { eraseText: boolean };
