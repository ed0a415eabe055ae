import type { FileHandle } from 'node:fs/promises';
import { type Field, parse } from './fields';

/** Longer lines hold images or the output of tools, and parsing one takes several times its size. */
export const MAX_LINE_BYTES = 2 * 1024 * 1024;
const CHUNK_BYTES = 128 * 1024;
const NEWLINE = 0x0a;

/** Takes off a byte-order mark. */
const decoder = new TextDecoder();

/**
 * Streams the JSON lines between two offsets, and skips any that is torn or huge. Returns where to go on
 * when the file has grown, which is before a last line that is still being written.
 */
export async function readEntries(
  file: FileHandle,
  { start, end }: { start: number; end: number },
  take: (entry: NonNullable<Field>) => void,
): Promise<number> {
  const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - start));
  let position = start;
  let lineStart = start;
  let earlier: Buffer[] = [];

  const finishLine = (rest: Buffer, lineEnd: number): boolean => {
    const parts = earlier;
    earlier = [];
    if (lineEnd - lineStart > MAX_LINE_BYTES) return false;
    const entry = parse(decoder.decode(parts.length > 0 ? Buffer.concat([...parts, rest]) : rest));
    if (entry) take(entry);
    return Boolean(entry);
  };

  while (position < end) {
    const { bytesRead } = await file.read(chunk, 0, Math.min(chunk.length, end - position), position);
    if (bytesRead === 0) break;
    const bytes = chunk.subarray(0, bytesRead);
    let from = 0;
    for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, from)) {
      if (position + at > lineStart) finishLine(bytes.subarray(from, at), position + at);
      from = at + 1;
      lineStart = position + from;
    }
    position += bytesRead;
    if (position - lineStart <= MAX_LINE_BYTES) earlier.push(Buffer.from(bytes.subarray(from)));
  }
  return position > lineStart && finishLine(Buffer.alloc(0), position) ? position : lineStart;
}
