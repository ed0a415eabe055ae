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

/** A small body may be kept for long, and must not keep its neighbours' memory with it. */
const detached = (body: Buffer) => (2 * body.length < body.buffer.byteLength ? Buffer.from(body) : body);

export class FrameDecoder<Header> {
  private chunks: Buffer[] = [];
  private buffered = 0;
  private needed = PREFIX_BYTES;
  private divided: { header: Header; missing: number } | undefined;

  /** A frame that `isDivisible` is passed on in the pieces in which its body arrives, which saves joining them. */
  constructor(private readonly isDivisible: (header: Header) => boolean = () => false) {}

  /** Throws on a stream that is not framed. */
  decode(chunk: Buffer): [Header, Buffer][] {
    const { divided } = this;
    if (!divided) return this.decodeFrom(chunk);
    const piece = chunk.subarray(0, divided.missing);
    divided.missing -= piece.length;
    if (divided.missing === 0) this.divided = undefined;
    return [[divided.header, detached(piece)], ...this.decodeFrom(chunk.subarray(piece.length))];
  }

  private decodeFrom(chunk: Buffer): [Header, Buffer][] {
    if (chunk.length > 0) this.chunks.push(chunk);
    this.buffered += chunk.length;
    if (this.buffered < this.needed) return [];

    const frames: [Header, Buffer][] = [];
    let bytes = this.chunks.length === 1 ? chunk : Buffer.concat(this.chunks);
    for (this.needed = PREFIX_BYTES; bytes.length >= PREFIX_BYTES; this.needed = PREFIX_BYTES) {
      const bodyStart = PREFIX_BYTES + bytes.readUInt32BE(0);
      this.needed = bodyStart + bytes.readUInt32BE(4);
      if (this.needed > MAX_FRAME_BYTES) throw new Error(`a frame of ${this.needed} bytes is too long`);
      const missing = this.needed - bytes.length;
      if (missing > 0 && bytes.length <= bodyStart) break;
      const header = JSON.parse(bytes.toString('utf8', PREFIX_BYTES, bodyStart));
      if (typeof header !== 'object' || header === null) throw new Error('a frame has no header');
      if (missing > 0 && !this.isDivisible(header)) break;
      if (missing > 0) this.divided = { header, missing };
      frames.push([header, detached(bytes.subarray(bodyStart, this.needed))]);
      bytes = bytes.subarray(this.needed);
    }
    this.chunks = bytes.length > 0 ? [bytes] : [];
    this.buffered = bytes.length;
    return frames;
  }
}

/** A stream that is not framed ends in the socket's `error` event. */
export function readFrames<Header>(
  socket: Socket,
  handle: (header: Header, body: Buffer) => void,
  isDivisible?: (header: Header) => boolean,
): void {
  const decoder = new FrameDecoder(isDivisible);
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
