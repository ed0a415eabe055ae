// Output as programs really print it, the same on every run.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

const WORDS =
  'request handler cache miss retry upstream socket timeout compiled module worker queue flush'.split(' ');
const WIDE_WORDS = '日本語 テスト 中文输出 한국어 Привет größe naïve ✅ 🚀 ─── données ошибка'.split(' ');

function randomSource() {
  let state = 1;
  return (below) => {
    state = (state * 48271) % 0x7fffffff;
    return state % below;
  };
}

const phrase = (random, words, count) =>
  Array.from({ length: count }, () => words[random(words.length)]).join(' ');
const stamp = (index) => new Date(1.7e12 + index * 37).toISOString();

const pieces = {
  plain: (random, index) => `${stamp(index)} INFO ${phrase(random, WORDS, 4 + random(7))}\n`,
  coloured: (random, index) =>
    `\x1b[2m${stamp(index)}\x1b[0m \x1b[1;3${1 + random(6)}mINFO\x1b[0m ${phrase(random, WORDS, 3 + random(4))} ` +
    `\x1b[38;5;${random(256)}m${phrase(random, WORDS, 2)}\x1b[0m\n`,
  unicode: (random, index) => `${index} ${phrase(random, WIDE_WORDS, 5 + random(8))}\n`,
  'full-screen': (random, index) =>
    `\x1b[${1 + (index % 30)};1H\x1b[38;5;${random(256)}m${phrase(random, WORDS, 14).slice(0, 110)}\x1b[0m\x1b[K`,
};

export const LOADS = Object.keys(pieces);

export function generateLoad(name, bytes) {
  const random = randomSource();
  const parts = [];
  for (let size = 0; size < bytes; size += Buffer.byteLength(parts.at(-1)))
    parts.push(pieces[name](random, parts.length));
  return parts.join('');
}

/** What the speed was not first tuned to. */
export function awkwardLoads() {
  const repeated = (bytes) => Buffer.alloc(bytes.length * Math.ceil(5e6 / bytes.length), bytes);
  const recording = (name) =>
    repeated(gunzipSync(readFileSync(join(__dirname, '../unit/screen/recordings', `${name}.gz`))));
  const log = generateLoad('coloured', 10e6);
  return {
    '`yes`': { load: repeated(Buffer.from('y\n')) },
    'lines of 100 KB': { load: log.replace(/\n/g, (_, at) => (at % 1000 === 0 ? '\n' : ' ')) },
    '300 columns': { load: log, size: { cols: 300, rows: 80 } },
    'a progress bar': { load: log.replaceAll('\n', '\x1b[K\r') },
    'Claude Code, recorded': { load: recording('claude'), size: { cols: 80, rows: 24 } },
    'Codex, recorded': { load: recording('codex'), size: { cols: 80, rows: 24 } },
  };
}
