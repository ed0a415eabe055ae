import { crc32 } from 'node:zlib';
import type { Size } from '../protocol/terminal';
import { type Block, owned } from './blocks';
import type { Frozen } from './emulator';
import type { HistoryState } from './history';
import type { Run, ScannerState } from './scanner';
import type { Settings } from './settings';
import type { Traits } from './traits';
import type { UnicodeVersion } from './xterm';

export interface Checkpoint {
  size: Size;
  unicode: UnicodeVersion;
  traits: Traits;
  settings: Settings;
  scanner: { state: ScannerState; held: Buffer };
  history: { state: HistoryState; blocks: Block[] };
  frozen: Frozen;
  backlog: Run[];
}

const VERSION = 1;
/** Three numbers of 32 bits: the version, a checksum of all that follows it, and the length of the JSON. */
const HEADER_BYTES = 12;

/** JSON in which each buffer is `{ $bytes: length }`, and then the buffers in that order. */
export function encodeCheckpoint(checkpoint: Checkpoint): Buffer {
  const buffers: Buffer[] = [];
  const detach = (value: unknown): unknown => {
    if (Buffer.isBuffer(value)) return { $bytes: buffers[buffers.push(value) - 1]?.length };
    if (Array.isArray(value)) return value.map(detach);
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, detach(member)]));
  };
  const json = Buffer.from(JSON.stringify(detach(checkpoint)));
  const bytes = Buffer.concat([Buffer.alloc(HEADER_BYTES), json, ...buffers]);
  bytes.writeUInt32LE(VERSION, 0);
  bytes.writeUInt32LE(json.length, 8);
  bytes.writeUInt32LE(crc32(bytes.subarray(8)), 4);
  return bytes;
}

export function decodeCheckpoint(encoded: Uint8Array): Checkpoint {
  const bytes = Buffer.from(encoded.buffer, encoded.byteOffset, encoded.length);
  if (bytes.length < HEADER_BYTES) throw new Error('The saved screen is damaged: it is cut short.');
  const version = bytes.readUInt32LE(0);
  if (version !== VERSION)
    throw new Error(`The saved screen has version ${version}, and this build reads ${VERSION}.`);
  if (bytes.readUInt32LE(4) !== crc32(bytes.subarray(8))) {
    throw new Error('The saved screen is damaged: its checksum is wrong.');
  }
  let at = HEADER_BYTES + bytes.readUInt32LE(8);
  return JSON.parse(bytes.toString('utf8', HEADER_BYTES, at), (_key, value) => {
    if (typeof value?.$bytes !== 'number') return value;
    at += value.$bytes;
    return owned(bytes.subarray(at - value.$bytes, at));
  });
}
