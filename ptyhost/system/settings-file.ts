import { HoldfastError, messageOf } from '../protocol/errors';
import { readJson } from './json';
import type { StateFolder } from './paths';

export const SETTINGS_FORMAT = 1;

/** The values are not validated, so that the CLI can read one without loading zod. */
export function readSettingsFile(folder: StateFolder): Record<string, unknown> {
  try {
    return { ...(readJson(folder.settings) as object | undefined) };
  } catch (error) {
    throw new HoldfastError('StateFolderUnusable', `Cannot read ${folder.settings}: ${messageOf(error)}`);
  }
}
