import { EventEmitter } from 'node:events';
import type { Log } from '../system/log';

const MAX_PROBLEMS = 100;

/** What went wrong in the background, kept until a client has told the user. */
export class Problems {
  readonly events = new EventEmitter<{ arose: [] }>().setMaxListeners(0);
  private readonly current = new Map<string, { message: string; told: boolean }>();

  constructor(private readonly log: Log) {}

  /** A problem that is already known under this key is not news. */
  report(key: string, message: string): void {
    if (this.current.get(key)?.message === message) return;
    this.log(message);
    if (this.current.size < MAX_PROBLEMS) this.current.set(key, { message, told: false });
    this.events.emit('arose');
  }

  resolve(key: string): void {
    this.current.delete(key);
  }

  /** Each is handed out once, so that one window of many reports it, unless `all` are asked for. */
  take(all: boolean): string[] {
    const taken = [...this.current.values()].filter(({ told }) => all || !told);
    for (const problem of taken) problem.told = true;
    return taken.map(({ message }) => message);
  }
}
