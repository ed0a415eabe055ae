import type { Settings } from '../protocol/settings';
import { ensureContent } from '../system/files';
import type { StateFolder } from '../system/paths';
import { SETTINGS_FORMAT } from '../system/settings-file';

/** The host and the CLI read this copy, so VS Code's settings apply while no editor runs. */
export function writeSettings(folder: StateFolder, settings: Partial<Settings>): Promise<void> {
  return ensureContent(
    folder.settings,
    `${JSON.stringify({ format: SETTINGS_FORMAT, ...settings }, null, 2)}\n`,
  );
}
