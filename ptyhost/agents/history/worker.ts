// The thread that reads transcripts. It is given one job at a time, and answers each once.
import { parentPort, workerData } from 'node:worker_threads';
import { HoldfastError, messageOf } from '../../protocol/errors';
import { lowerThreadPriority } from '../../system/priority';
import { loadCatalog, storeCatalog } from './cache';
import type { Catalog } from './catalog';
import { listConversations } from './conversations';
import type { CachePlace, Job, Reply } from './jobs';
import { totalUsage } from './usage';

/** A view may ask again and again while agents write. What is not stored is merely read again. */
const STORE_EVERY_MS = 60_000;

lowerThreadPriority();

const place: CachePlace = workerData;
const loading = loadCatalog(place);
let stored = { revision: 0, at: Number.NEGATIVE_INFINITY };

async function store(catalog: Catalog): Promise<void> {
  if (catalog.revision === stored.revision || performance.now() - stored.at < STORE_EVERY_MS) return;
  stored = { revision: catalog.revision, at: performance.now() };
  await storeCatalog(place, catalog);
}

async function work({ question, homes, mayStore }: Job) {
  const catalog = await loading;
  const { found, problems } = await catalog.scan(homes);
  if (mayStore) {
    await store(catalog).catch((error) => problems.push(`History cannot be cached: ${messageOf(error)}`));
  }
  const answer = await (question.kind === 'list'
    ? listConversations(found, question)
    : totalUsage(found, question));
  return { ...answer, problems };
}

parentPort?.on('message', async (job: Job) => {
  const reply: Reply<object> = await work(job).then(
    (answer) => ({ answer }),
    (error) => ({
      kind: error instanceof HoldfastError ? error.kind : 'Internal',
      message: messageOf(error),
    }),
  );
  parentPort?.postMessage(reply);
});
