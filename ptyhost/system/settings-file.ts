import { HoldfastError, messageOf } from '../protocol/errors';
import { readIfPresent } from './files';
import type { StateFolder } from './paths';

export const SETTINGS_FORMAT = 1;

/** The values are not validated, so that the CLI can read one without loading zod. */
export function readSettingsFile(folder: StateFolder): Record<string, unknown> {
  try {
    return { ...JSON.parse(readIfPresent(folder.settings) ?? '{}') };
  } catch (error) {
    throw new HoldfastError('StateFolderUnusable', `Cannot read ${folder.settings}: ${messageOf(error)}`);
  }
}
