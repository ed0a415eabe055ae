import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { checkoutOf } from '../../system/git';
import type { Found } from './catalog';

/** Agents record real paths, while a workspace may be opened through a link, or be gone. */
export async function beganIn(project: string | undefined): Promise<(found: Found) => boolean> {
  if (project === undefined) return () => true;
  const roots = [project, await realpath(project).catch(() => project)].map((root) => join(root, '/'));
  return ({ digest: { folder } }) =>
    folder !== undefined && roots.some((root) => `${folder}/`.startsWith(root));
}

/** The git worktree that holds a folder. A repository of dotfiles does not make a whole home one project. */
export async function projectOf(folder: string): Promise<string> {
  const worktree = (await checkoutOf(folder))?.worktree;
  return worktree && worktree !== homedir() ? worktree : folder;
}
