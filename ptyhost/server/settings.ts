import { messageOf } from '../protocol/errors';
import { type HostSettings, settings } from '../protocol/settings';
import type { StateFolder } from '../system/paths';
import { readSettingsFile } from '../system/settings-file';
import type { Problems } from '../terminals/problems';

/** While the user's wishes cannot be read, no text is stored and nothing is deleted. */
const CAUTIOUS = { ...settings.parse({ storeText: false, trashDays: 0, sleepingDays: 0 }), eraseText: false };

export function readSettings(folder: StateFolder, problems: Problems, lastGood = CAUTIOUS): HostSettings {
  try {
    const wished = readSettingsFile(folder);
    const read = settings.parse(wished);
    const bad = Object.entries(read).filter(([name, value]) => name in wished && wished[name] !== value);
    const remarks = bad.map(([name, value]) => `${name} is not valid, so it counts as ${value}`);
    if (bad.length > 0) problems.report('settings', `In ${folder.settings}, ${remarks.join('; ')}.`);
    else problems.resolve('settings');
    return { ...read, eraseText: wished.storeText === false };
  } catch (error) {
    problems.report('settings', `${messageOf(error)}. Fix or delete it.`);
    return lastGood;
  }
}
