import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join } from 'node:path';
import * as vscode from 'vscode';
import which from 'which';
import { HoldfastError } from '../../ptyhost/protocol/errors';
import { ensureContent, PRIVATE_FOLDER } from '../../ptyhost/system/files';
import type { StateFolder } from '../../ptyhost/system/paths';
import { userShell } from '../../ptyhost/system/shell';
import script from '../../ptyhost/viewer/tab/launcher.sh';
import { defaultProfileName, type Profile, pathsOf, readProfiles } from './profiles';

const EXECUTABLE = 0o700;

/** The user's ordinary terminal, with a launcher in place of its shell. */
export interface LauncherProfile extends Profile {
  path: string;
  shell: string;
}

/** Copies of the launcher script. Each one's path ends in that of the shell for which it stands. */
export class Launchers {
  private constructor(private readonly root: string) {}

  /** Also brings the launchers that the settings name up to date, or back. */
  static async install(folder: StateFolder): Promise<Launchers> {
    const launchers = new Launchers(join(folder.root, 'tab-launcher'));
    for (const path of Object.values(readProfiles()).flatMap(pathsOf)) {
      const shell = launchers.shellBehind(path);
      if (shell && existsSync(shell)) await launchers.write(shell);
    }
    return launchers;
  }

  async forOrdinaryTerminal(): Promise<LauncherProfile> {
    const path = vscode.env.shell || userShell(process.env);
    const file = this.shellBehind(path) ?? path;
    const shell = await which(file, { nothrow: true });
    if (!shell || !isAbsolute(shell)) {
      throw new HoldfastError(
        'ProgramMissing',
        `The shell ${file} was not found. Check the default terminal profile.`,
      );
    }
    const { args, env, icon, color } = ordinaryProfile(basename(shell));
    return { path: await this.write(shell), shell, args, env, icon, color };
  }

  private shellBehind(path: unknown): string | undefined {
    return typeof path === 'string' && path.startsWith(`${this.root}/`)
      ? path.slice(this.root.length)
      : undefined;
  }

  private async write(shell: string): Promise<string> {
    const path = join(this.root, shell);
    await mkdir(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
    await ensureContent(path, script, EXECUTABLE);
    return path;
  }
}

/** VS Code's own order: the chosen profile, then the one named like the shell, then a login shell on macOS. */
function ordinaryProfile(shellName: string): Profile {
  const profiles = readProfiles();
  const candidates = [profiles[defaultProfileName() ?? ''], profiles[shellName]];
  const isLogin = process.platform === 'darwin' && /bash|zsh/.test(shellName);
  return candidates.find((profile) => profile?.path) ?? { args: isLogin ? ['--login'] : [] };
}
