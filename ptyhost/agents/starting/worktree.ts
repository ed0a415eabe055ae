import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { HoldfastError, messageOf } from '../../protocol/errors';
import type { Environment } from '../../protocol/terminal';

/** Makes a branch at the folder's HEAD, with a worktree in `<repository>.worktrees`, and returns its path. */
export async function addWorktree(cwd: string, branch: string, env: Environment): Promise<string> {
  const git = async (...args: string[]) => (await promisify(execFile)('git', args, { cwd, env })).stdout;
  try {
    await git('check-ref-format', '--branch', branch);
    // The main worktree is listed first.
    const main = /^worktree (.*)/.exec(await git('worktree', 'list', '--porcelain'))?.[1];
    const path = join(`${main}.worktrees`, branch.replaceAll('/', '-'));
    await git('worktree', 'add', '--quiet', '-b', branch, path);
    return path;
  } catch (error) {
    const cause = (error as { stderr?: string }).stderr?.trim().replace(/^fatal: /, '') || messageOf(error);
    throw new HoldfastError('WorktreeFailed', `Cannot make a worktree for ${branch}: ${cause}.`);
  }
}
