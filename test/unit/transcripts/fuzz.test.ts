import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { Catalog } from '../../../ptyhost/agents/history/catalog';
import {
  converse,
  idOf,
  jsonLines,
  openOpenCode,
  SHAPES,
  TOTAL,
  Transcript,
  turn,
} from '../../support/transcripts';
import { withUser } from './user';

const RUNS = { seed: Number(process.env.SEED ?? 1), numRuns: 25 * Number(process.env.EFFORT ?? 1) };
const shop = { id: idOf(1), folder: '/work/shop' };
const TURNS = [turn(1, { prompt: '中文 😀' }), turn(2), turn(3)];

const oddValue = fc.oneof(
  fc.jsonValue({ maxDepth: 2, stringUnit: 'binary' }),
  fc.constantFrom(-1, 0.5, 1e300, '', '--flag', '\x1b[2J', [null], { toString: null }, 'x'.repeat(5000)),
);
const changes = fc.array(fc.tuple(fc.nat(), oddValue), { minLength: 1, maxLength: 25, size: 'max' });

function placesIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])]);
}

/** Puts other values in some fields, at any depth. */
function spoil(entries, replacements) {
  const places = placesIn(entries);
  for (const [index, value] of replacements) {
    const [parent, key] = places[index % places.length];
    parent[key] = value;
  }
  return entries;
}

async function assertSound(user, agent) {
  assert.deepEqual((await user.scan()).problems, []);
  for (const row of await user.list()) {
    for (const name of [row.id, row.model, row.effort, row.provider])
      if (name !== null) assert.match(name, /^[^-\p{Cc}]\P{Cc}{0,199}$/u);
    for (const text of [row.title, row.recap]) if (text !== null) assert.match(text, /^.{1,300}$/u);
    assert.ok(row.folder === null || row.folder.startsWith('/'));
    assert.ok(new Date(row.lastRequestAt).toISOString());
  }
  const { rows, total } = await user.usage({ by: ['day', 'model', 'project'] });
  for (const count of Object.values(total)) assert.ok(Number.isSafeInteger(count) && count >= 0);
  assert.equal(
    rows.reduce((sum, row) => sum + row.total, 0),
    total.total,
  );
  await user.describe(agent, shop.id);
}

const holds =
  (...arbitraries) =>
  (property) =>
    fc.assert(
      fc.asyncProperty(...arbitraries, (...values) => withUser((user) => property(user, ...values))),
      RUNS,
    );

for (const agent of Object.keys(SHAPES)) {
  describe(`any transcript of ${agent}`, () => {
    it('reads the same however it grows, and whatever lies between its lines', () =>
      holds(
        fc.array(fc.tuple(fc.nat(), fc.oneof(fc.uint8Array(), fc.json(), fc.nat()))),
        fc.array(fc.nat(), { maxLength: 5 }),
      )(async (user, junk, cuts) => {
        const { path } = new Transcript(agent, user.home, shop).add(...TURNS);
        const expected = await user.list();
        const whole = readFileSync(path, 'utf8').trimEnd().split('\n');
        const lines = whole.map((line) => Buffer.from(line));
        for (const [index, stray] of junk) {
          const line =
            typeof stray === 'number' ? whole[index % whole.length].slice(0, -1 - (stray % 40)) : stray;
          lines.splice(index % lines.length, 0, Buffer.from(line));
        }
        const bytes = Buffer.concat(lines.flatMap((line) => [line, Buffer.from('\n')]));

        writeFileSync(path, '');
        user.catalog = new Catalog();
        let written = 0;
        for (const end of [...cuts.map((cut) => cut % bytes.length).sort((a, b) => a - b), bytes.length]) {
          appendFileSync(path, bytes.subarray(written, end));
          written = end;
          await user.scan();
        }
        assert.deepEqual(await user.list(), expected);
        assert.equal((await user.usage()).total.total, TURNS.length * TOTAL);
      }));

    it('gives sound rows whatever its fields hold', () =>
      holds(changes)(async (user, replacements) => {
        const { path } = new Transcript(agent, user.home, shop).add(...TURNS);
        const entries = readFileSync(path, 'utf8')
          .trimEnd()
          .split('\n')
          .map((line) => JSON.parse(line));
        writeFileSync(path, jsonLines(spoil(entries, replacements)));
        await assertSound(user, agent);
      }));
  });
}

describe('any database of opencode', () => {
  it('gives sound rows whatever its messages hold', () =>
    holds(changes)(async (user, replacements) => {
      converse('opencode', user.home, shop, TURNS);
      const { database } = openOpenCode(user.home);
      const rows = database.prepare('SELECT id, data FROM message').all();
      const messages = spoil(
        rows.map(({ data }) => JSON.parse(data)),
        replacements,
      );
      const update = database.prepare('UPDATE message SET data = ? WHERE id = ?');
      for (const [index, { id }] of rows.entries()) update.run(JSON.stringify(messages[index]), id);
      database.close();
      await assertSound(user, 'opencode');
    }));
});
