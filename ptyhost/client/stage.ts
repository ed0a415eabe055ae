import { chmodSync, cpSync, existsSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildId, isNewer } from '../protocol/build';
import { readBuild, readCurrent, writeCurrent } from '../system/current';
import { ensureContent, unless } from '../system/files';
import { prepareStateFolder, type StateFolder } from '../system/paths';
import { shellWord } from '../system/shell';

const EXECUTABLE = 0o700;

/**
 * Copies a build into the state folder, since VS Code deletes old extension folders, and makes it current
 * unless a newer one is. Starts no process.
 */
export async function install(folder: StateFolder, runtimeDirectory: string): Promise<void> {
  prepareStateFolder(folder);
  const build = readBuild(runtimeDirectory);
  const current = readCurrent(folder);
  if (current && isNewer(current.build, build)) {
    if (!existsSync(current.runtime)) await writeCurrent(folder, process.execPath, current.directory);
    return;
  }
  const staged = join(folder.builds, buildId(build));
  if (!existsSync(staged)) stage(runtimeDirectory, staged);
  await writeCurrent(folder, process.execPath, staged);
  await ensureContent(join(folder.bin, 'holdfast'), cliScript(folder), EXECUTABLE);
}

function stage(source: string, target: string): void {
  const platform = `${process.platform}-${process.arch}`;
  const draft = mkdtempSync(`${target}.`);
  try {
    cpSync(source, draft, { recursive: true });
    // Unpacking a VSIX can lose the run bit. Only macOS has this file.
    unless(['ENOENT'], () => chmodSync(join(draft, 'prebuilds', platform, 'spawn-helper'), EXECUTABLE));
    // Another client may have staged the same build meanwhile.
    unless(['ENOTEMPTY', 'EEXIST'], () => renameSync(draft, target));
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

function cliScript(folder: StateFolder): string {
  return `#!/bin/sh
{ IFS= read -r runtime; IFS= read -r build; } < ${shellWord(folder.current)}
[ -x "$runtime" ] || runtime=node
HOLDFAST_HOME=${shellWord(folder.root)} ELECTRON_RUN_AS_NODE=1 exec "$runtime" "$build/cli.js" "$@"
`;
}
