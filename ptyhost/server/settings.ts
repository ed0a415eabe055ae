import { messageOf } from '../protocol/errors';
import { type Settings, settings } from '../protocol/settings';
import type { StateFolder } from '../system/paths';
import { readSettingsFile } from '../system/settings-file';
import type { Problems } from '../terminals/problems';

/** While the user's wishes cannot be read, nothing is collected. */
const CAUTIOUS = settings.parse({ trashDays: 0, sleepingDays: 0 });

export function readSettings(folder: StateFolder, problems: Problems, lastGood = CAUTIOUS): Settings {
  try {
    const wished = readSettingsFile(folder);
    const read = settings.parse(wished);
    const bad = Object.entries(read).filter(([name, value]) => name in wished && wished[name] !== value);
    const remarks = bad.map(([name, value]) => `${name} is not valid, so it counts as ${value}`);
    if (bad.length > 0) problems.report('settings', `In ${folder.settings}, ${remarks.join('; ')}.`);
    else problems.resolve('settings');
    return read;
  } catch (error) {
    problems.report('settings', `${messageOf(error)}. Fix or delete it.`);
    return lastGood;
  }
}
