import { readdirSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Result } from '../protocol/messages';
import { readCurrent } from '../system/current';
import { move } from './collections';
import type { Registry } from './registry';
import type { Saves } from './saves';
import type { Terminal } from './terminal';

const DAY_MS = 24 * 60 * 60 * 1000;
/** A client may have staged a build that it has not yet made current. */
const FRESH_BUILD_MS = 60_000;

/** Zero days means never. */
const isPast = (days: number, since: number) => days > 0 && Date.now() - since > days * DAY_MS;

/** Nothing that the user has put their hand to, and nothing that still waits to be restored. */
function isForgotten({ record, isRunning }: Terminal, days: number): boolean {
  const { collection, ending, movedAt, name, list, note, link, emoji, icon, color } = record;
  if (isRunning || collection !== 'active' || !ending || ['lost', 'slept'].includes(ending.reason))
    return false;
  return (
    [name, list, note, link, emoji, icon, color].every((mark) => mark === null) &&
    isPast(days, Math.max(ending.at, movedAt))
  );
}

function unusedBuilds({ folder, keepers }: Registry): string[] {
  const inUse = [
    __dirname,
    readCurrent(folder)?.directory ?? '',
    ...keepers.all.map(({ hello }) => hello.directory),
  ];
  return readdirSync(folder.builds).filter(
    (name) =>
      !inUse.some((path) => basename(path) === name) &&
      Date.now() - statSync(join(folder.builds, name)).mtimeMs > FRESH_BUILD_MS,
  );
}

/** Empties the trash of what is old, moves long-forgotten terminals into it, and removes unused builds. */
export async function collectGarbage(
  registry: Registry,
  saves: Saves,
  dryRun: boolean,
): Promise<Result<'host/gc'>> {
  const { trashDays, sleepingDays } = registry.settings;
  const expired = registry.all.filter(
    ({ record, isRunning }) =>
      !isRunning && record.collection === 'trashed' && isPast(trashDays, record.movedAt),
  );
  const forgotten = registry.all.filter(
    (terminal) => isForgotten(terminal, sleepingDays) && !saves.holds(terminal.id),
  );
  const builds = unusedBuilds(registry);
  const summary = ({ id, name }: Terminal) => ({ id, name });
  if (!dryRun) {
    await Promise.all([
      ...expired.map((terminal) => registry.remove(terminal)),
      ...forgotten.map((terminal) => move(terminal, 'trashed')),
      ...builds.map((name) => rm(join(registry.folder.builds, name), { recursive: true, force: true })),
    ]);
  }
  return { deleted: expired.map(summary), trashed: forgotten.map(summary), builds };
}
