import type { Message } from 'vscode-jsonrpc';
import { HoldfastError } from '../protocol/errors';

const NEWLINE = 0x0a;

/** Cuts a byte stream into JSON-RPC messages, one a line. */
export class LineDecoder {
  private partial: Buffer[] = [];
  private partialBytes = 0;

  constructor(public maxBytes: number) {}

  /** Throws a `HoldfastError` at the first line that is too long or is no message. */
  *decode(chunk: Buffer): Generator<Message> {
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const piece = chunk.subarray(start, newline < 0 ? chunk.length : newline);
      this.partial.push(piece);
      this.partialBytes += piece.length;
      if (this.partialBytes > this.maxBytes) {
        throw new HoldfastError('MessageTooLarge', `A message is longer than ${this.maxBytes} bytes.`);
      }
      if (newline < 0) return;
      const line = (this.partial.length === 1 ? piece : Buffer.concat(this.partial)).toString();
      this.partial = [];
      this.partialBytes = 0;
      start = newline + 1;
      if (line.trim()) yield parseMessage(line);
    }
  }
}

function parseMessage(line: string): Message {
  let message: Partial<Message> | null;
  try {
    message = JSON.parse(line);
  } catch {
    // The parser's own message quotes the line, which may hold terminal text.
    throw new HoldfastError('InvalidMessage', 'A line is not JSON. Send one JSON-RPC 2.0 message a line.');
  }
  if (message?.jsonrpc !== '2.0') {
    throw new HoldfastError('InvalidMessage', 'A line is not a JSON-RPC 2.0 message.');
  }
  return message as Message;
}
