// Finds one conversation, for a resume. It runs in the host, so it reads only the two ends of a transcript.
import { existsSync } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { relative } from 'node:path';
import { readDatabase } from './database';
import { type Digest, isConversation, type LineFormat, type Spend, titleOf } from './digest';
import { readEntries } from './entries';
import { transcriptFiles } from './files';
import { readSession } from './formats/opencode';
import { LINE_FORMATS } from './line-formats';
import { homeOf, type TranscriptSource } from './source';

const MIB = 1024 * 1024;
const HEAD_BYTES = MIB / 4;
/** The next is tried while the last turn begins before the tail. */
const TAIL_BYTES = [MIB, 8 * MIB, 32 * MIB];
const LAST_MESSAGES = 20;
/** Gemini CLI puts only this much of an id in a file's name. */
const ID_IN_NAME = 8;

export interface Wanted {
  id: string;
  cwd: string;
  environment: NodeJS.ProcessEnv;
  /** Where the agent said that the transcript is. It may be wrong. */
  path?: string;
}

export interface Description {
  path: string;
  model: string | null;
  effort: string | null;
  /** Not masked. */
  title: string | null;
  /** The last turn has no answer. */
  cutOff: boolean;
  /** The id under which the conversation went on. */
  continuedIn?: string;
}

const uncounted: Spend = () => undefined;

async function readEnds(format: LineFormat, path: string): Promise<Digest> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const read = (digest: Digest, start: number, end: number) =>
      readEntries(file, { start, end }, (entry) => format.read(entry, digest, uncounted));
    const head = format.begin?.(path) ?? {};
    const headEnd = await read(head, 0, Math.min(size, HEAD_BYTES));
    let digest = head;
    for (const length of TAIL_BYTES) {
      if (size - length <= headEnd) {
        await read(head, headEnd, size);
        return head;
      }
      // What the first turns used may have changed in the part that is not read.
      digest = { ...head, model: undefined, effort: undefined, cutOff: undefined, continuedIn: undefined };
      await read(digest, size - length, size);
      if (digest.model && digest.cutOff !== undefined) break;
    }
    return digest;
  } finally {
    await file.close();
  }
}

async function* candidates(source: TranscriptSource, home: string, { id, path }: Wanted) {
  if (path?.startsWith(`${home}/`) && existsSync(path)) yield path;
  const mayHold = (file: string) =>
    source.format === 'opencode' || relative(home, file).includes(id.slice(0, ID_IN_NAME));
  const files = (await transcriptFiles(source, home)).filter(mayHold);
  const dated = await Promise.all(files.map(async (file) => ({ file, at: (await stat(file)).mtimeMs })));
  for (const { file } of dated.sort((a, b) => b.at - a.at)) yield file;
}

/** Undefined if the transcript is gone or holds nothing to resume. Rejects if it cannot be read. */
export async function describeConversation(
  source: TranscriptSource,
  wanted: Wanted,
): Promise<Description | undefined> {
  const home = homeOf(source, wanted.environment, wanted.cwd);
  const format = source.format === 'opencode' ? undefined : LINE_FORMATS[source.format];
  for await (const path of candidates(source, home, wanted)) {
    const digest = format
      ? await readEnds(format, path)
      : readDatabase(path, (query) => readSession(query, wanted.id, uncounted, LAST_MESSAGES));
    if (!isConversation(digest) || digest.id !== wanted.id) continue;
    const { model = null, effort = null, cutOff = false, continuedIn } = digest;
    const title = (await format?.titles?.(home))?.get(digest.id) ?? titleOf(digest);
    return { path, model, effort, title, cutOff, ...(continuedIn && { continuedIn }) };
  }
  return undefined;
}
