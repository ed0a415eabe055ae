import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { TerminalInfo } from '../protocol/terminal';
import type { StateFolder } from '../system/paths';

export type RecordHint = Pick<
  TerminalInfo,
  'id' | 'workspace' | 'cwd' | 'detached' | 'collection' | 'ending'
>;

/**
 * A glance at the stored records, to tell whether starting a host is worth it. Only the host judges them, so of one
 * that cannot be read, all that is known is its id.
 */
export async function hasRecord(
  folder: StateFolder,
  matches: (hint: RecordHint) => boolean,
): Promise<boolean> {
  for (const id of readdirSync(folder.terminals)) {
    const stored = await readFile(join(folder.terminals, id, 'record.json'), 'utf8')
      .then(JSON.parse)
      .catch(() => undefined);
    if (
      matches({
        workspace: '',
        cwd: '',
        detached: false,
        collection: 'active',
        ending: null,
        ...stored,
        id,
      })
    )
      return true;
  }
  return false;
}
