// Keeps the catalog between workers. Whatever is wrong with the file, the transcripts are read again.
import { createHash } from 'node:crypto';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { PRIVATE_FOLDER, writePrivate } from '../../system/files';
import { Catalog } from './catalog';
import type { CachePlace } from './jobs';

const FORMAT = 1;
const NEWLINE = 0x0a;

/** V8 cannot read what a newer V8 has serialized, and does not notice damage. */
function headerOf(build: string, body: Buffer): string {
  const sha256 = createHash('sha256').update(body).digest('hex');
  return JSON.stringify({ format: FORMAT, build, v8: process.versions.v8, sha256 });
}

export async function loadCatalog({ path, build }: CachePlace): Promise<Catalog> {
  const bytes = await readFile(path).catch(() => Buffer.alloc(0));
  const headerEnd = bytes.indexOf(NEWLINE);
  const body = bytes.subarray(headerEnd + 1);
  const isSound = bytes.toString('utf8', 0, headerEnd) === headerOf(build, body);
  return new Catalog(isSound ? deserialize(body) : undefined);
}

export async function storeCatalog({ path, build }: CachePlace, { readings }: Catalog): Promise<void> {
  const body = serialize(new Map([...readings].filter(([, { storable }]) => storable)));
  await mkdir(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
  await writePrivate(path, Buffer.concat([Buffer.from(`${headerOf(build, body)}\n`), body]));
}
