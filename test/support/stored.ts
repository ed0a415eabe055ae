import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { unless } from '../../ptyhost/system/files';
import { signal } from './processes';
import { until } from './until';

/** Every stored file but Holdfast's own code, by its path within the machine's folder. */
export function storedFiles(box) {
  const entries = unless(['ENOENT'], () =>
    readdirSync(box.folder.machine, { recursive: true, withFileTypes: true }),
  );
  return (entries ?? [])
    .filter((entry) => entry.isFile())
    .map((entry) => relative(box.folder.machine, join(entry.parentPath, entry.name)))
    .filter((path) => !path.startsWith('builds/'));
}

export const readStored = (box, path) =>
  unless(['ENOENT'], () => readFileSync(join(box.folder.machine, path), 'utf8')) ?? '';

export const writeStored = (box, path, content) => writeFileSync(join(box.folder.machine, path), content);

export const filesHolding = (box, text) =>
  storedFiles(box).filter((path) => (path + readStored(box, path)).includes(text));

export const whenStored = (box, path, text) =>
  until(`${path} holds ${text}`, () => readStored(box, path).includes(text));

/** Changes a record behind its host's back, which stands in for time that passes, and has the next host read it. */
export async function rewriteRecord(box, id, changesTo) {
  const { host } = await box.status();
  signal(host.pid, 'SIGSTOP');
  const path = `terminals/${id}/record.json`;
  const record = JSON.parse(readStored(box, path));
  writeStored(box, path, JSON.stringify({ ...record, ...changesTo(record) }));
  signal(host.pid, 'SIGKILL');
}
