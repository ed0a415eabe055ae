import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { Traits } from '../screen/traits';
import { StoredFile } from './storage/stored-file';
import type { Storage } from './storage/terminal-files';

/** They are typed to programs as answers, so a stored one is checked again. */
const stored = z.object({ colors: z.record(z.string(), z.string().regex(/^rgb:[\da-f/]+$/)) });

/**
 * The colours of the terminal that a viewer last ran in. A program asks as it starts, often before any viewer
 * of its own has answered, and would otherwise dress for a dark theme in a light one.
 */
export class LastColors {
  private readonly file;
  private known: Traits['colors'] | undefined;

  constructor(private readonly storage: Storage) {
    this.file = new StoredFile(
      join(storage.folder.machine, 'colors.json'),
      { format: 1, schema: stored },
      storage.problems,
    );
  }

  get colors(): Traits['colors'] {
    this.known ??= this.file.read()?.colors ?? {};
    return this.known;
  }

  learn(learned: Traits['colors']): void {
    const colors = { ...this.colors, ...learned };
    if (isDeepStrictEqual(colors, this.known)) return;
    this.known = colors;
    void this.storage.disk.write('colors', 'colors', () => this.file.write({ colors: this.colors }));
  }
}
