// VS Code's terminal profile settings. They are restricted, so an untrusted workspace's values never show here.
import * as vscode from 'vscode';

const platform = process.platform === 'darwin' ? 'osx' : 'linux';
export const PROFILES = `terminal.integrated.profiles.${platform}`;
export const DEFAULT_PROFILE = `terminal.integrated.defaultProfile.${platform}`;

export interface Profile {
  /** Of several, VS Code takes the first that exists. */
  path?: string | string[];
  args?: string[];
  env?: Record<string, string | null>;
  icon?: string;
  color?: string;
}

export type Profiles = Record<string, Profile | null | undefined>;

export function readProfiles(): Profiles {
  // A copy, since the settings object is a proxy that cannot be sent back to VS Code.
  return JSON.parse(JSON.stringify(vscode.workspace.getConfiguration().get(PROFILES, {})));
}

export function defaultProfileName(): string | undefined {
  return vscode.workspace.getConfiguration().get<string | null>(DEFAULT_PROFILE) ?? undefined;
}

export function pathsOf(profile: Profile | null | undefined): string[] {
  return [profile?.path ?? []].flat();
}
