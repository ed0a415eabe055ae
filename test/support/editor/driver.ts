import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type * as vscode from 'vscode';

export type InEditor<A, R> = (
  api: { vscode: typeof vscode; context: vscode.ExtensionContext },
  argument: A,
) => R;

/** The driver extension of one extension host. */
export class Driver {
  private readonly pending = new Map();
  private lastId = 0;
  readonly pid: Promise<number>;

  constructor(private readonly socket: Socket) {
    const lines = createInterface(socket).on('error', () => undefined);
    this.pid = once(lines, 'line').then(([line]) => JSON.parse(line).pid);
    lines.on('line', (line) => {
      const { id, result, error } = JSON.parse(line);
      if (error) this.pending.get(id)?.reject(new Error(error));
      else this.pending.get(id)?.resolve(result);
    });
  }

  /** The function is sent as text, so it can use nothing from around it. */
  run<A, R>(code: InEditor<A, R>, argument?: A): Promise<Awaited<R>> {
    const id = ++this.lastId;
    this.socket.write(`${JSON.stringify({ id, source: code.toString(), argument })}\n`);
    return new Promise((resolve, reject) => this.pending.set(id, { resolve, reject }));
  }
}

export function listenForDrivers(path: string) {
  const server = createServer().listen(path);
  return {
    /** Call it before whatever starts the extension host. */
    next: () => once(server, 'connection').then(([socket]) => new Driver(socket)),
    close: () => server.close(),
  };
}
