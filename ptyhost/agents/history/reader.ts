import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { buildId } from '../../protocol/build';
import { HoldfastError, messageOf } from '../../protocol/errors';
import { readBuild } from '../../system/current';
import type { Registry } from '../../terminals/registry';
import type { CachePlace, Home, Job, Reply } from './jobs';

const IDLE_MS = 30_000;
/** Nearly all that it makes is garbage at once, and V8 would let that pile up to 48 MB. */
const YOUNG_HEAP_MB = 4;

/** The host's side of the worker that reads transcripts. The worker lives only while it is being asked. */
export class HistoryReader {
  private worker: Worker | undefined;
  private idleTimer: NodeJS.Timeout | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly registry: Registry) {
    registry.events.on('textErased', () => {
      void this.inTurn(() => rm(registry.folder.history, { recursive: true, force: true })).catch((error) =>
        registry.problems.report('history', `Cannot erase the cache of history: ${messageOf(error)}`),
      );
    });
  }

  ask<Answer>(homes: Home[], question: Job['question']): Promise<Answer> {
    return this.inTurn(async () => {
      clearTimeout(this.idleTimer);
      this.worker ??= this.start();
      this.worker.postMessage({ homes, question, mayStore: this.registry.settings.storeText } satisfies Job);
      const [reply] = (await once(this.worker, 'message')) as [Reply<Answer>];
      this.idleTimer = setTimeout(() => this.stop(), IDLE_MS);
      if ('answer' in reply) return reply.answer;
      throw new HoldfastError(reply.kind, reply.message);
    });
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = Promise.allSettled([result]).then(() => undefined);
    return result;
  }

  private start(): Worker {
    const workerData: CachePlace = {
      path: join(this.registry.folder.history, 'cache'),
      build: buildId(readBuild(__dirname)),
    };
    const resourceLimits = { maxYoungGenerationSizeMb: YOUNG_HEAP_MB };
    return new Worker(join(__dirname, 'history.js'), { workerData, resourceLimits }).on('error', (error) => {
      this.registry.log(`the history worker failed: ${messageOf(error)}`);
      this.stop();
    });
  }

  private stop(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }
}
