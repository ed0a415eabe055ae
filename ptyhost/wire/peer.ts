import type { Duplex } from 'node:stream';
import {
  AbstractMessageReader,
  AbstractMessageWriter,
  createMessageConnection,
  type DataCallback,
  type Disposable,
  ErrorCodes,
  type Message,
  type MessageConnection,
  ResponseError,
} from 'vscode-jsonrpc/node';
import { errorCodes, HoldfastError } from '../protocol/errors';
import { MAX_MESSAGE_BYTES } from '../protocol/limits';
import { LineDecoder } from './lines';

/** `vscode-jsonrpc` queues messages but not the end of the stream, so the end joins the queue as a message. */
const END_OF_STREAM = { jsonrpc: '2.0', method: '$/endOfStream' };

/** Room for what JSON-RPC puts around a request's parameters. */
const ENVELOPE_BYTES = 256;

class QueueReader extends AbstractMessageReader {
  deliver: DataCallback = () => undefined;

  listen(callback: DataCallback): Disposable {
    this.deliver = callback;
    return this;
  }
}

class LineWriter extends AbstractMessageWriter {
  constructor(private readonly stream: Duplex) {
    super();
  }

  async write(message: Message): Promise<void> {
    if (this.stream.writable) this.stream.write(`${JSON.stringify(message)}\n`);
  }

  end(): void {
    this.stream.end(() => this.stream.destroy());
  }
}

/** One end of a newline-delimited JSON-RPC connection. */
export class Peer {
  /** Settles after the last message has been handled. */
  readonly closed: Promise<void>;
  private readonly decoder: LineDecoder;
  private readonly writer: LineWriter;
  private readonly connection: MessageConnection;
  private open = true;

  constructor(
    private readonly stream: Duplex,
    maxMessageBytes: number,
  ) {
    const reader = new QueueReader();
    this.decoder = new LineDecoder(maxMessageBytes);
    this.writer = new LineWriter(stream);
    this.connection = createMessageConnection(reader, this.writer);
    this.closed = new Promise((resolve) => {
      this.connection.onNotification(END_OF_STREAM.method, () => {
        this.open = false;
        this.connection.dispose();
        stream.destroy();
        resolve();
      });
    });
    this.connection.listen();

    stream.on('data', (chunk: Buffer) => {
      if (!stream.writable) return;
      try {
        for (const message of this.decoder.decode(chunk)) reader.deliver(message);
      } catch (error) {
        this.refuse(
          error instanceof HoldfastError
            ? error
            : new HoldfastError('InvalidMessage', 'A message is malformed.'),
        );
      }
    });
    stream.on('error', () => stream.destroy());
    stream.on('close', () => reader.deliver(END_OF_STREAM));
  }

  set maxMessageBytes(bytes: number) {
    this.decoder.maxBytes = bytes;
  }

  async request(method: string, params: object): Promise<unknown> {
    const disconnected = () => new HoldfastError('Disconnected', 'The connection to the host ended.');
    if (!this.open) throw disconnected();
    if (Buffer.byteLength(JSON.stringify(params)) > MAX_MESSAGE_BYTES - ENVELOPE_BYTES) {
      throw new HoldfastError('MessageTooLarge', `The request is longer than ${MAX_MESSAGE_BYTES} bytes.`);
    }
    try {
      return await this.connection.sendRequest(method, params);
    } catch (error) {
      if (!(error instanceof ResponseError)) throw error;
      if (error.code === ErrorCodes.PendingResponseRejected) throw disconnected();
      throw HoldfastError.fromCode(error.code, error.message);
    }
  }

  notify(method: string, params: object): void {
    if (this.open) void this.connection.sendNotification(method, params);
  }

  onRequest(handle: (method: string, params: unknown) => unknown): void {
    this.connection.onRequest(async (method: string, params: unknown) => {
      try {
        return await handle(method, params);
      } catch (error) {
        throw error instanceof HoldfastError
          ? new ResponseError(errorCodes[error.kind], error.message)
          : error;
      }
    });
  }

  onNotification(handle: (method: string, params: unknown) => void): void {
    this.connection.onNotification(handle);
  }

  /** Says why, in an error that answers no request, and hangs up. */
  refuse({ kind, message }: HoldfastError): void {
    const refusal = { jsonrpc: '2.0', id: null, error: { code: errorCodes[kind], message } };
    void this.writer.write(refusal);
    this.end();
  }

  /** Hangs up once all that was written has gone. */
  end(): void {
    this.writer.end();
  }

  surrender(): Duplex {
    return this.stream.removeAllListeners('data').pause();
  }

  destroy(): void {
    this.stream.destroy();
  }
}
