// The requests of one conversation, packed: a year of heavy use has hundreds of thousands.
import { createHash } from 'node:crypto';
import type { Tokens } from '../../protocol/history-messages';
import { type Spend, totalOf } from '../transcripts/digest';

export interface Ledger {
  models: (string | undefined)[];
  /** For each request: two words of its key's hash, its time in seconds, its model's index, and four counts. */
  words: Uint32Array;
}

export interface Booked extends Tokens {
  key: number;
  /** Zero if the transcript does not say. */
  at: number;
  model: string | undefined;
}

const WORDS = 8;
/** Leaves a key 53 bits, which a number holds exactly. */
const HIGH_WORD_SHIFT = 11;

/** Returns a new ledger: the `earlier` one, and whatever is spent until `close`. */
export function openLedger(earlier?: Ledger): { spend: Spend; close(): Ledger } {
  const models = [...(earlier?.models ?? [])];
  let words = earlier?.words.slice() ?? new Uint32Array();
  let length = words.length;
  let lastKey: string | undefined;

  const spend: Spend = (request) => {
    if (totalOf(request) === 0) return;
    const { key, at = 0, model, input, output, cacheRead, cacheWrite } = request;
    if (key === lastKey) length -= WORDS;
    lastKey = key;
    if (length === words.length) {
      const grown = new Uint32Array(2 * length + WORDS);
      grown.set(words);
      words = grown;
    }
    if (!models.includes(model)) models.push(model);
    const hash = createHash('sha256').update(key).digest();
    const [high, low] = [hash.readUInt32LE(0) >>> HIGH_WORD_SHIFT, hash.readUInt32LE(4)];
    words.set([high, low, at / 1000, models.indexOf(model), input, output, cacheRead, cacheWrite], length);
    length += WORDS;
  };
  return { spend, close: () => ({ models, words: words.slice(0, length) }) };
}

/** Of a request that is written several times as it streams in, the last copy has the whole count. */
export function* latestFirst({ models, words }: Ledger): Generator<Booked> {
  for (let start = words.length - WORDS; start >= 0; start -= WORDS) {
    const word = (index: number) => words[start + index] ?? 0;
    yield {
      key: word(0) * 2 ** 32 + word(1),
      at: word(2) * 1000,
      model: models[word(3)],
      input: word(4),
      output: word(5),
      cacheRead: word(6),
      cacheWrite: word(7),
    };
  }
}
