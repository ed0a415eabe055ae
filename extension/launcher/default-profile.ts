import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Launchers } from './launchers';
import { DEFAULT_PROFILE, defaultProfileName, PROFILES, type Profiles, pathsOf } from './profiles';

/** Not the contributed profile's title: VS Code cannot reattach tabs while a contributed profile is the default. */
const NAME = 'Holdfast Shell';
const EARLIER_DEFAULT = `earlier.${DEFAULT_PROFILE}`;
/** VS Code reads its profiles again two seconds after a change, or later on a busy machine. */
const TAKE_UP_MS = 10_000;

/** Makes the launcher VS Code's default terminal, through a plain profile in the user's settings. */
export class DefaultProfile {
  constructor(
    private readonly launchers: Launchers,
    private readonly storage: vscode.Memento & { setKeysForSync(keys: string[]): void },
  ) {
    storage.setKeysForSync([EARLIER_DEFAULT]);
  }

  get isInUse(): boolean {
    return userValue(DEFAULT_PROFILE) === NAME;
  }

  async use(): Promise<void> {
    const { path, shell, ...profile } = await this.launchers.forOrdinaryTerminal();
    const profiles = userValue<Profiles>(PROFILES);
    if (!this.isInUse) await this.storage.update(EARLIER_DEFAULT, userValue(DEFAULT_PROFILE));
    // Settings Sync takes this to machines without the launcher. There VS Code tries the next path: the shell
    // that the user had chosen. If none exists, it starts that machine's own default shell.
    const fallback = this.storage.get(EARLIER_DEFAULT) ? [shell] : [];
    const paths = [...new Set([path, ...pathsOf(profiles?.[NAME]), ...fallback])];
    await setUserValue(PROFILES, { ...profiles, [NAME]: { path: paths, ...profile } });
    await setUserValue(DEFAULT_PROFILE, NAME);
    const appliesHere = defaultProfileName() === NAME;
    if (appliesHere) await untilDefaultShellIs(path);
    void vscode.window.showInformationMessage(
      appliesHere
        ? 'New terminals are now Holdfast terminals. "Holdfast: Stop Using as Default Terminal" undoes this.'
        : `Holdfast is now your default terminal, except here: this workspace sets ${DEFAULT_PROFILE}.`,
    );
  }

  async stopUsing(): Promise<void> {
    if (this.isInUse) await setUserValue(DEFAULT_PROFILE, this.storage.get(EARLIER_DEFAULT));
    const { [NAME]: _, ...others } = userValue<Profiles>(PROFILES) ?? {};
    await setUserValue(PROFILES, Object.keys(others).length > 0 ? others : undefined);
    await this.storage.update(EARLIER_DEFAULT, undefined);
    void vscode.window.showInformationMessage(
      'New terminals are ordinary again. Holdfast terminals keep running.',
    );
  }
}

/** Until then, a new terminal is still an ordinary one. */
function untilDefaultShellIs(path: string): Thenable<void> {
  const options = { location: vscode.ProgressLocation.Notification, title: 'Changing the default terminal…' };
  return vscode.window.withProgress(options, async () => {
    const deadline = Date.now() + TAKE_UP_MS;
    while (vscode.env.shell !== path && Date.now() < deadline) await delay(50);
  });
}

function userValue<T = string>(key: string): T | undefined {
  return vscode.workspace.getConfiguration().inspect<T>(key)?.globalValue;
}

async function setUserValue(key: string, value: unknown): Promise<void> {
  await vscode.workspace.getConfiguration().update(key, value, vscode.ConfigurationTarget.Global);
}
