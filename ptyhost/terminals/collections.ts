// Moving terminals between active, archived and trashed, and out of existence.
import { HoldfastError } from '../protocol/errors';
import type { Collection } from '../protocol/terminal';
import type { Registry } from './registry';
import type { Terminal } from './terminal';

function refuseIfRunning(terminal: Terminal, mayEnd: boolean | undefined): void {
  if (!terminal.isRunning || mayEnd) return;
  throw new HoldfastError(
    'StillRunning',
    `The terminal ${terminal.id} is running, and would be ended first.`,
  );
}

export async function move(terminal: Terminal, collection: Collection, mayEnd?: boolean): Promise<void> {
  if (terminal.record.collection === collection && !terminal.isRunning) return;
  const changes = { collection, movedAt: Date.now() };
  if (collection === 'active') {
    await terminal.update(changes);
    return;
  }
  refuseIfRunning(terminal, mayEnd);
  await terminal.end(collection === 'trashed' ? 'closed' : 'slept', changes);
}

export async function deleteForever(registry: Registry, terminal: Terminal, mayEnd?: boolean): Promise<void> {
  refuseIfRunning(terminal, mayEnd);
  if (terminal.isRunning) await move(terminal, 'trashed', true);
  await registry.remove(terminal);
}

export function lastClosed(registry: Registry, workspace: string | undefined): Terminal {
  const closed = registry.all
    .filter(
      ({ record }) =>
        record.collection === 'trashed' && (workspace === undefined || record.workspace === workspace),
    )
    .sort((a, b) => b.record.movedAt - a.record.movedAt);
  if (closed[0]) return closed[0];
  throw new HoldfastError('UnknownTerminal', 'No closed terminal is in the trash.');
}
