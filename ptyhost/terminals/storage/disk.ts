import { hasCode } from '../../system/files';
import type { Problems } from '../problems';

const RETRY_MS = 2000;

type Task = () => Promise<unknown>;

interface Queue {
  tasks: Map<string, Task>;
  draining?: Promise<boolean>;
}

/** Runs the writes of each owner in order. One that fails is reported and tried again, and ends nothing. */
export class Disk {
  private readonly queues = new Map<string, Queue>();
  private retry: NodeJS.Timeout | undefined;

  constructor(
    private readonly directory: string,
    private readonly problems: Problems,
  ) {}

  /** Replaces a waiting task of the same name. Says whether all of this owner's writes are now done. */
  write(owner: string, name: string, task: Task): Promise<boolean> {
    const queue = this.queues.get(owner) ?? { tasks: new Map() };
    this.queues.set(owner, queue);
    queue.tasks.set(name, task);
    return this.drain(owner, queue);
  }

  /** Resolves once the owner's writes have been tried. */
  async settle(owner: string): Promise<void> {
    await this.queues.get(owner)?.draining;
  }

  /** Drops the owner's writes that have not begun. */
  cancel(owner: string): void {
    this.queues.get(owner)?.tasks.clear();
  }

  /** Says whether everything is on disk. */
  async flush(): Promise<boolean> {
    const results = await Promise.all([...this.queues].map(([owner, queue]) => this.drain(owner, queue)));
    return results.every(Boolean);
  }

  private drain(owner: string, queue: Queue): Promise<boolean> {
    queue.draining ??= this.runTasks(owner, queue);
    return queue.draining;
  }

  private async runTasks(owner: string, queue: Queue): Promise<boolean> {
    // Changes made in one turn become one write.
    await undefined;
    const failed = new Map<string, Task>();
    for (const [name, task] of queue.tasks) {
      queue.tasks.delete(name);
      failed.delete(name);
      await task().catch((error) => {
        failed.set(name, task);
        this.report(error);
      });
    }
    queue.tasks = failed;
    queue.draining = undefined;
    if (failed.size === 0) this.queues.delete(owner);
    if (this.queues.size === 0) this.problems.resolve('disk');
    return failed.size === 0;
  }

  private report(error: NodeJS.ErrnoException): void {
    const cause = hasCode(error, 'ENOSPC', 'EDQUOT') ? 'the disk is full' : (error.code ?? error.message);
    this.problems.report(
      'disk',
      `Cannot save in ${this.directory}: ${cause}. Terminals run on, and Holdfast keeps trying.`,
    );
    this.retry ??= setTimeout(() => {
      this.retry = undefined;
      void this.flush();
    }, RETRY_MS).unref();
  }
}
