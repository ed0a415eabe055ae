// The keeper's framing: two 32-bit lengths, a JSON header, then raw bytes.
import type { Socket } from 'node:net';

const PREFIX_BYTES = 8;
const NO_BYTES = Buffer.alloc(0);
/** Far above the largest checkpoint; a longer frame means that the stream is not ours. */
const MAX_FRAME_BYTES = 512 * 1024 * 1024;

export function encodeHead(header: object, bodyBytes: number): Buffer {
  const json = JSON.stringify(header);
  const head = Buffer.allocUnsafe(PREFIX_BYTES + Buffer.byteLength(json));
  head.writeUInt32BE(head.length - PREFIX_BYTES, 0);
  head.writeUInt32BE(bodyBytes, 4);
  head.write(json, PREFIX_BYTES);
  return head;
}

export function writeFrame(socket: Socket, header: object, body: Buffer = NO_BYTES): void {
  socket.cork();
  socket.write(encodeHead(header, body.length));
  if (body.length > 0) socket.write(body);
  socket.uncork();
}

export class FrameDecoder<Header> {
  private chunks: Buffer[] = [];
  private buffered = 0;
  private needed = PREFIX_BYTES;

  /** Throws on a stream that is not framed. */
  decode(chunk: Buffer): [Header, Buffer][] {
    this.chunks.push(chunk);
    this.buffered += chunk.length;
    if (this.buffered < this.needed) return [];

    const frames: [Header, Buffer][] = [];
    let bytes = this.chunks.length === 1 ? chunk : Buffer.concat(this.chunks);
    for (this.needed = PREFIX_BYTES; bytes.length >= PREFIX_BYTES; this.needed = PREFIX_BYTES) {
      const bodyStart = PREFIX_BYTES + bytes.readUInt32BE(0);
      this.needed = bodyStart + bytes.readUInt32BE(4);
      if (this.needed > MAX_FRAME_BYTES) throw new Error(`a frame of ${this.needed} bytes is too long`);
      if (bytes.length < this.needed) break;
      const header: unknown = JSON.parse(bytes.toString('utf8', PREFIX_BYTES, bodyStart));
      if (typeof header !== 'object' || header === null) throw new Error('a frame has no header');
      const body = bytes.subarray(bodyStart, this.needed);
      // A small body may be kept for long, and must not keep its neighbours' memory with it.
      frames.push([header as Header, 2 * body.length < body.buffer.byteLength ? Buffer.from(body) : body]);
      bytes = bytes.subarray(this.needed);
    }
    this.chunks = bytes.length > 0 ? [bytes] : [];
    this.buffered = bytes.length;
    return frames;
  }
}

/** A stream that is not framed ends in the socket's `error` event. */
export function readFrames<Header>(socket: Socket, handle: (header: Header, body: Buffer) => void): void {
  const decoder = new FrameDecoder<Header>();
  socket.on('data', (chunk: Buffer) => {
    let frames: [Header, Buffer][];
    try {
      frames = decoder.decode(chunk);
    } catch (error) {
      socket.destroy(error as Error);
      return;
    }
    for (const [header, body] of frames) handle(header, body);
  });
}
