import { readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Checkout } from '../protocol/terminal';

const read = (path: string) => readFile(path, 'utf8').catch(() => undefined);

/** Reads the files that gitrepository-layout(5) describes. Running git would obey the repository's config. */
export async function checkoutOf(folder: string): Promise<Checkout | null> {
  for (let worktree = folder; ; worktree = dirname(worktree)) {
    const dotGit = join(worktree, '.git');
    const linked = /^gitdir: (.+)/.exec((await read(dotGit)) ?? '')?.[1];
    const head = await read(join(linked ? resolve(worktree, linked) : dotGit, 'HEAD'));
    // A repository in the reftable format names the branch `.invalid` here.
    if (head) return { worktree, branch: /^ref: refs\/heads\/([^.].*)/.exec(head)?.[1] ?? null };
    if (worktree === dirname(worktree)) return null;
  }
}
