// Reads what is new in one file.
import { createHash } from 'node:crypto';
import { type FileHandle, open } from 'node:fs/promises';
import { mask } from '../../terminals/storage/masking';
import { readDatabase } from '../transcripts/database';
import type { Digest, LineFormat } from '../transcripts/digest';
import { readEntries } from '../transcripts/entries';
import { listSessions, readSession } from '../transcripts/formats/opencode';
import { type Ledger, openLedger } from './ledger';

const MAX_SHOWN_LENGTH = 300;
const SAMPLE_BYTES = 1024;

/** What has been read of a conversation, or of a subagent's part in one. Its text is masked. */
export interface Thread {
  digest: Digest;
  ledger: Ledger;
  /** Tells whether what was read is still what is there. */
  version: string;
  /** How much of the file has been read. */
  offset?: number;
}

/** Masks before it cuts, since half a credential would go unnoticed. */
export function showable(text: string | undefined): string | undefined {
  return text && [...mask(text)].slice(0, MAX_SHOWN_LENGTH).join('');
}

function masked(digest: Digest): Digest {
  return {
    ...digest,
    title: showable(digest.title),
    generatedTitle: showable(digest.generatedTitle),
    firstPrompt: showable(digest.firstPrompt),
    recap: showable(digest.recap),
  };
}

/** Agents append, but now and then write a transcript anew. That changes its inode, or one of its ends. */
async function versionOf(file: FileHandle, inode: number, offset: number): Promise<string> {
  const hash = createHash('sha256').update(String(inode));
  const sample = Buffer.alloc(Math.min(offset, SAMPLE_BYTES));
  for (const position of [0, offset - sample.length]) {
    const { bytesRead } = await file.read(sample, 0, sample.length, position);
    hash.update(sample.subarray(0, bytesRead));
  }
  return hash.digest('base64');
}

export async function readTranscript(format: LineFormat, path: string, earlier?: Thread): Promise<Thread> {
  const file = await open(path);
  try {
    const { ino, size } = await file.stat();
    const { offset: reached = 0, version } = earlier ?? {};
    const hasGrown = reached > 0 && reached < size && version === (await versionOf(file, ino, reached));
    const kept = hasGrown ? earlier : undefined;
    const digest = { ...(kept?.digest ?? format.begin?.(path)) };
    const { spend, close } = openLedger(kept?.ledger);
    const offset = await readEntries(file, { start: kept ? reached : 0, end: size }, (entry) =>
      format.read(entry, digest, spend),
    );
    return { digest: masked(digest), ledger: close(), offset, version: await versionOf(file, ino, offset) };
  } finally {
    await file.close();
  }
}

export function readSessions(path: string, earlier: Thread[] = []): Thread[] {
  const known = new Map(earlier.map((thread) => [thread.digest.id, thread]));
  return readDatabase(path, (query) =>
    listSessions(query).map(({ id, version }) => {
      const thread = known.get(id);
      if (thread?.version === version) return thread;
      const { spend, close } = openLedger();
      return { digest: masked(readSession(query, id, spend)), ledger: close(), version };
    }),
  );
}
