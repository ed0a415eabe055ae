import { deflateRawSync, inflateRawSync } from 'node:zlib';

/**
 * Rows that have scrolled off, as the bytes that paint them. A row's bytes end with what leads to
 * the next row. Blocks never change, so a checkpoint only copies them.
 */
export interface Block {
  /** Deflated: the start of each row as 32 bits, then the rows. */
  packed: Buffer;
  /** For each row, 16 bits: the cells that it takes, and `WRAPPED`. */
  shapes: Buffer;
}

/** Rows that can still change. */
export interface Rows {
  text: Buffer;
  starts: ArrayLike<number>;
  shapes: ArrayLike<number>;
}

/** Marks a row that goes on from the one before. */
export const WRAPPED = 0x8000;
/** Large enough to compress well, and small enough to open in a fraction of a millisecond. */
export const BLOCK_BYTES = 64 * 1024;
export const BLOCK_ROWS = 2048;

export function pack({ text, starts, shapes }: Rows): Block {
  const packed = deflateRawSync(Buffer.concat([Buffer.from(Uint32Array.from(starts).buffer), text]), {
    level: 1,
  });
  return { packed: owned(packed), shapes: Buffer.from(Uint16Array.from(shapes).buffer) };
}

export function unpack(block: Block): Rows {
  const bytes = inflateRawSync(block.packed, { chunkSize: BLOCK_BYTES + 16 * 1024 });
  const indexBytes = rowsOf(block) * 4;
  const starts = new Uint32Array(owned(bytes.subarray(0, indexBytes)).buffer);
  return { text: bytes.subarray(indexBytes), starts, shapes: shapesOf(block) };
}

export function rowsOf(block: Block): number {
  return block.shapes.length / 2;
}

export function shapesOf({ shapes }: Block): Uint16Array {
  return new Uint16Array(shapes.buffer, shapes.byteOffset, shapes.length / 2);
}

/** A copy that keeps no larger buffer alive. */
export function owned(bytes: Uint8Array): Buffer {
  return Buffer.from(new Uint8Array(bytes).buffer);
}
