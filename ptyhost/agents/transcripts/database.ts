import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { Field } from './fields';

export type Query = (sql: string, ...values: (string | number)[]) => Iterable<NonNullable<Field>>;

const BUSY_MS = 200;

/**
 * Reads one moment of a SQLite database that its agent may be writing, and creates or changes no file.
 * With a write-ahead log, SQLite takes a reader's locks and maps the log's index read-only. Without one,
 * nobody has the database open, and it is read as immutable so that SQLite does not start a log.
 */
export function readDatabase<T>(path: string, read: (query: Query) => T): T {
  // Loaded late, since only users of OpenCode need the addon.
  const { DatabaseSync }: typeof import('@photostructure/sqlite') = require('@photostructure/sqlite');
  const address = pathToFileURL(path);
  address.search = existsSync(`${path}-wal`) ? 'readonly_shm=1' : 'immutable=1';
  const database = new DatabaseSync(address, { readOnly: true, timeout: BUSY_MS });
  try {
    database.exec('BEGIN');
    return read((sql, ...values) => database.prepare(sql).iterate(...values));
  } finally {
    database.close();
  }
}
