import { readdirSync } from 'node:fs';
import { appendFile, mkdir, readdir, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { terminalId } from '../../protocol/terminal';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../system/files';
import type { StateFolder } from '../../system/paths';
import type { Problems } from '../problems';
import { withoutOtherControls } from './colored-text';
import type { Disk } from './disk';
import { RECORD, type TerminalRecord } from './record';
import { StoredFile, type StoredKind } from './stored-file';

/** Two files of this size are kept. */
const MAX_OUTPUT_LOG_BYTES = 8 * 1024 * 1024;
const TEXT_FILE = /^(screen\.json|unseen\.json|output\.log|record\.json\.(aside|\d))/;

/** The text is shown in terminals, so it holds lines and colours and nothing that acts. */
const savedScreen = z.object({
  text: z.string().transform(withoutOtherControls),
  savedAt: z.number(),
});
export type SavedScreen = z.infer<typeof savedScreen>;

export interface Storage {
  readonly folder: StateFolder;
  readonly disk: Disk;
  readonly problems: Problems;
}

/** All that is stored of one terminal, in a folder of its own. */
export class TerminalFiles {
  private readonly directory: string;
  private readonly record: StoredFile<TerminalRecord>;
  private readonly screen: StoredFile<SavedScreen>;
  private removed = false;

  static storedIds({ folder }: Storage): string[] {
    return readdirSync(folder.terminals).filter((name) => terminalId.safeParse(name).success);
  }

  constructor(
    private readonly id: string,
    private readonly storage: Storage,
  ) {
    this.directory = join(storage.folder.terminals, id);
    this.record = new StoredFile(join(this.directory, 'record.json'), RECORD, storage.problems);
    this.screen = new StoredFile(
      join(this.directory, 'screen.json'),
      { format: 1, schema: savedScreen },
      storage.problems,
    );
  }

  readRecord(): TerminalRecord | undefined {
    const record = this.record.read();
    return record && { ...record, id: this.id };
  }

  readScreen(): SavedScreen | undefined {
    return this.screen.read();
  }

  /** Takes the record as it is when its turn comes. */
  saveRecord(current: () => TerminalRecord, onSaved: (record: TerminalRecord) => void): Promise<boolean> {
    return this.write('record', async () => {
      const record = current();
      await this.record.write(record);
      onSaved(record);
    });
  }

  saveScreen(screen: SavedScreen): Promise<boolean> {
    return this.write('screen', () => this.screen.write(screen));
  }

  /** One more file of this terminal's, which goes when the terminal does. */
  extra<T extends object>(name: string, kind: StoredKind<T>) {
    const file = new StoredFile(join(this.directory, name), kind, this.storage.problems);
    return {
      read: () => file.read(),
      save: (current: () => T) => this.write(name, () => file.write(current())),
    };
  }

  appendOutput(take: () => Promise<string>): Promise<boolean> {
    const path = join(this.directory, 'output.log');
    return this.write('output', async () => {
      await mkdir(this.directory, { recursive: true, mode: PRIVATE_FOLDER });
      await appendFile(path, await take(), { mode: PRIVATE_FILE });
      if ((await stat(path)).size > MAX_OUTPUT_LOG_BYTES) await rename(path, `${path}.1`);
    });
  }

  /** Also takes what a killed host left half written, and what was kept aside. */
  eraseText(): Promise<boolean> {
    return this.write('screen', async () => {
      const names = await readdir(this.directory).catch(() => []);
      for (const name of names)
        if (TEXT_FILE.test(name)) await rm(join(this.directory, name), { force: true });
    });
  }

  remove(): Promise<boolean> {
    this.storage.disk.cancel(this.id);
    const removal = this.write('remove', () => rm(this.directory, { recursive: true, force: true }));
    this.removed = true;
    return removal;
  }

  private async write(name: string, task: () => Promise<void>): Promise<boolean> {
    return this.removed || this.storage.disk.write(this.id, name, task);
  }
}
