import { readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../protocol/errors';
import { writePrivate } from '../../system/files';
import type { Log } from '../../system/log';
import { type TerminalRecord, terminalRecord } from './record';

const RECORD_FILE = /^[0-9a-f]{10}\.json$/;

/** Records on disk, one owner-only file each. */
export class Store {
  private readonly saving = new Set<Promise<unknown>>();

  constructor(
    private readonly directory: string,
    private readonly log: Log,
  ) {}

  load(): TerminalRecord[] {
    const names = readdirSync(this.directory).filter((name) => RECORD_FILE.test(name));
    return names.flatMap((name) => {
      const path = join(this.directory, name);
      try {
        return terminalRecord.parse(JSON.parse(readFileSync(path, 'utf8')));
      } catch {
        renameSync(path, `${path}.damaged-${Date.now()}`);
        this.log(`the record ${name} cannot be read and was kept aside`);
        return [];
      }
    });
  }

  /** Says whether it reached the disk. A failure ends no terminal. */
  async save(record: TerminalRecord): Promise<boolean> {
    const write = writePrivate(join(this.directory, `${record.id}.json`), JSON.stringify(record));
    this.saving.add(write);
    try {
      await write;
      return true;
    } catch (error) {
      this.log(`cannot save the record ${record.id}: ${messageOf(error)}`);
      return false;
    } finally {
      this.saving.delete(write);
    }
  }

  async flush(): Promise<void> {
    while (this.saving.size > 0) await Promise.allSettled(this.saving);
  }
}
