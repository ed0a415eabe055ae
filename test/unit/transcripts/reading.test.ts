import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_LINE_BYTES } from '../../../ptyhost/agents/transcripts/entries';
import { GITHUB_TOKEN } from '../../support/credentials';
import { converse, idOf, jsonLines, TOTAL, Transcript, turn, writeDeep } from '../../support/transcripts';
import { asUser } from './user';

const shop = { id: idOf(1), folder: '/work/shop' };
const requests = async (user) => (await user.usage()).total.requests;
const rewrite = (path, change) => writeFileSync(path, change(readFileSync(path, 'utf8')));
const filler = (bytes) => ({ type: 'unknown', text: 'x'.repeat(bytes) });

describe('reading transcripts', () => {
  it(
    'reads only what was appended, and a half-written line once it is whole',
    asUser(async (user) => {
      const transcript = new Transcript('claude', user.home, shop)
        .append(filler(2000))
        .add(turn(1))
        .append(filler(2000));
      assert.equal(await requests(user), 1);
      // A reader that started again would see this.
      rewrite(transcript.path, (text) => text.replace('prompt 1', 'prompt X'));
      const next = jsonLines(transcript.entriesOf(turn(2)));
      appendFileSync(transcript.path, next.slice(0, -40));
      await user.scan();
      appendFileSync(transcript.path, next.slice(-40));
      assert.equal((await user.usage()).total.total, 2 * TOTAL);
      assert.equal((await user.list())[0].title, 'prompt 1');
    }),
  );

  it(
    'starts again with a transcript that was written anew, and forgets a deleted one',
    asUser(async (user) => {
      for (const numbers of [[1, 2], [3, 4, 5], [6], [7]]) {
        converse(
          'claude',
          user.home,
          shop,
          numbers.map((number) => turn(number)),
        );
        assert.equal(await requests(user), numbers.length);
        assert.equal((await user.list())[0].title, `prompt ${numbers[0]}`);
      }
      rmSync(join(user.home, '.claude'), { recursive: true });
      assert.deepEqual(await user.list(), []);
      assert.equal(user.catalog.readings.size, 0);
    }),
  );

  it(
    'skips huge lines, and takes CRLF, a byte-order mark and a missing last newline',
    asUser(async (user) => {
      const transcript = new Transcript('pi', user.home, shop).add(
        turn(1, { prompt: 'x'.repeat(MAX_LINE_BYTES) }),
      );
      transcript.add(turn(2, { prompt: `中文 ${'é'.repeat(300_000)}` }));
      rewrite(transcript.path, (text) => `\ufeff${text.replaceAll('\n', '\r\n').trimEnd()}`);
      assert.equal(await requests(user), 2);
      assert.match((await user.list())[0].title, /^中文 é{297}$/);
    }),
  );

  it(
    'names a file that it cannot read, and reads the others',
    asUser(async (user) => {
      converse('claude', user.home, shop, [turn(1)]);
      const database = writeDeep(
        join(user.home, '.local/share/opencode/opencode.db'),
        'no database'.repeat(99),
      );
      const { found, problems } = await user.scan();
      assert.equal(found.length, 1);
      assert.deepEqual(problems, [`${database} is left out: file is not a database`]);
      await assert.rejects(user.describe('opencode', shop.id), /not a database/);
    }),
  );

  it(
    'masks a credential that the end of a title would cut in two',
    asUser(async (user) => {
      converse('claude', user.home, shop, [turn(1, { prompt: `${'word '.repeat(57)}${GITHUB_TOKEN}` })]);
      assert.match((await user.list())[0].title, /word \*+$/);
    }),
  );

  it(
    'finds the last model of a long transcript, and never an earlier one',
    asUser(async (user) => {
      const transcript = new Transcript('codex', user.home, shop).add(turn(1));
      const grow = (megabytes) => transcript.append(...Array(megabytes).fill(filler(2 ** 20)));
      grow(10).add(turn(2, { model: 'small', effort: 'low', unanswered: true }));
      grow(3);
      const { path } = transcript;
      assert.deepEqual(await user.describe('codex', shop.id), {
        path,
        model: 'small',
        effort: 'low',
        title: 'prompt 1',
        cutOff: true,
      });
      grow(32);
      assert.equal((await user.describe('codex', shop.id)).model, null);
    }),
  );

  it(
    'looks for a conversation only in the home that the agent would use',
    asUser(async (user) => {
      const path = converse('claude', user.home, { ...shop, home: join(user.home, 'a [b]') }, [turn(1)]);
      assert.equal(await user.describe('claude', shop.id, { path }), undefined);
      user.environment.CLAUDE_CONFIG_DIR = 'a [b]';
      assert.equal((await user.describe('claude', shop.id)).path, path);
    }),
  );
});

describe('usage', () => {
  const days = async (user, question) =>
    (await user.usage({ by: ['day'], ...question })).rows.map(({ day, requests }) => [day, requests]);

  it(
    "begins each day at the caller's midnight",
    asUser(async (user) => {
      const times = ['2026-03-10T18:14:59Z', '2026-03-10T18:15:00Z', '2026-03-11T06:59:00Z'];
      converse(
        'claude',
        user.home,
        shop,
        times.map((at, number) => turn(number, { at: Date.parse(at) })),
      );
      assert.deepEqual(await days(user, { timeZone: 'America/Los_Angeles' }), [['2026-03-10', 3]]);
      const timeZone = 'Asia/Kathmandu';
      assert.deepEqual(await days(user, { timeZone }), [
        ['2026-03-10', 1],
        ['2026-03-11', 2],
      ]);
      assert.deepEqual(await days(user, { timeZone, since: '2026-03-11' }), [['2026-03-11', 2]]);
      assert.deepEqual(await days(user, { timeZone, until: '2026-03-10' }), [['2026-03-10', 1]]);
      await assert.rejects(days(user, { timeZone: 'Mars/Base' }), /Mars\/Base.*such as/);
    }),
  );

  it(
    "takes a worktree's folders as one project, also through a link",
    asUser(async (user) => {
      const [repository, neighbour, link] = ['shop', 'shop2', 'link'].map((name) => join(user.home, name));
      writeDeep(join(repository, '.git/HEAD'), 'ref: refs/heads/main');
      mkdirSync(neighbour);
      symlinkSync(repository, link);
      for (const [number, folder] of [repository, join(repository, 'api'), neighbour].entries())
        converse('claude', user.home, { id: idOf(number), folder }, [turn(number)]);
      const { rows } = await user.usage({ by: ['project'] });
      assert.deepEqual(
        rows.map(({ project, requests }) => [project, requests]),
        [
          [repository, 2],
          [neighbour, 1],
        ],
      );
      assert.equal((await user.usage({ project: link })).total.requests, 2);
      assert.equal((await user.list({ project: link })).length, 2);
    }),
  );
});
