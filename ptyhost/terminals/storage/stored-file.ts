import { existsSync, renameSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type * as z from 'zod';
import { messageOf } from '../../protocol/errors';
import { PRIVATE_FILE, PRIVATE_FOLDER, unless } from '../../system/files';
import { readJson } from '../../system/json';
import type { Problems } from '../problems';

export interface StoredKind<T> {
  /** Rises when an older Holdfast could no longer read the file whole. */
  format: number;
  schema: z.ZodType<T>;
}

type Reading<T> = { value: T } | { fault: string; newer: boolean } | undefined;

/** A versioned, owner-only JSON file with a spare copy. Unreadable never means empty. */
export class StoredFile<T extends object> {
  private readonly spare: string;

  constructor(
    readonly path: string,
    private readonly kind: StoredKind<T>,
    private readonly problems: Problems,
  ) {
    this.spare = `${path}.spare`;
  }

  /** Falls back on the spare copy. What cannot be read is kept aside, and reported by name. */
  read(): T | undefined {
    const main = this.readCopy(this.path);
    if (main && 'value' in main) return main.value;
    const spare = this.readCopy(this.spare);
    const value = spare && 'value' in spare ? spare.value : undefined;
    if (value) void this.repair(main, value);
    else if (main) this.setAside(main, 'There is no good copy.');
    return value;
  }

  async write(value: T): Promise<void> {
    const content = JSON.stringify({ format: this.kind.format, ...value });
    await mkdir(dirname(this.path), { recursive: true, mode: PRIVATE_FOLDER });
    await writeFileAtomic(this.path, content, { mode: PRIVATE_FILE });
    await writeFileAtomic(this.spare, content, { mode: PRIVATE_FILE, fsync: false });
  }

  private readCopy(path: string): Reading<T> {
    try {
      const json = readJson(path) as { format?: unknown } | null | undefined;
      if (json === undefined) return undefined;
      if (json?.format !== this.kind.format) {
        const newer = Number(json?.format) > this.kind.format;
        return { fault: newer ? 'is from a newer Holdfast' : 'has no known format', newer };
      }
      const { data, error } = this.kind.schema.safeParse(json);
      return error
        ? { fault: `has a bad ${error.issues[0]?.path.join('.')}`, newer: false }
        : { value: data };
    } catch (error) {
      return { fault: `is damaged (${messageOf(error)})`, newer: false };
    }
  }

  private repair(main: Reading<T>, value: T): Promise<unknown> {
    if (main && 'fault' in main) this.setAside({ ...main, newer: false }, 'The last good copy is used.');
    // If this fails, the spare copy serves again next time.
    return Promise.allSettled([this.write(value)]);
  }

  private setAside({ fault, newer }: { fault: string; newer: boolean }, outcome: string): void {
    const aside = `${this.path}.aside-${Date.now()}`;
    // The newer Holdfast must find its file where it left it.
    if (!newer) unless(['ENOSPC', 'EACCES', 'EROFS'], () => renameSync(this.path, aside));
    const fate = existsSync(aside) ? `It is kept as ${aside}.` : 'It is left as it is.';
    this.problems.report(this.path, `${this.path} ${fault}. ${fate} ${outcome}`);
  }
}
