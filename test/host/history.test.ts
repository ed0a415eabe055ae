import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeSettings } from '../../ptyhost/client/settings';
import { GITHUB_TOKEN } from '../support/credentials';
import { inSandbox } from '../support/sandbox';
import { filesHolding, readStored, storedFiles, writeStored } from '../support/stored';
import {
  AGENTS,
  addToOpenCode,
  converse,
  idOf,
  openOpenCode,
  TOTAL,
  Transcript,
  turn,
} from '../support/transcripts';
import { until } from '../support/until';

const shop = { id: idOf(1), folder: '/work/shop' };
const ids = (rows) => rows.map(({ id }) => id);
const cacheOf = (box) => join(box.folder.history, 'cache');
/** Through another process, since closing a file here would drop this process's SQLite locks on it. */
const contentsOf = (folder) => execFileSync('sh', ['-c', 'cksum *'], { cwd: folder, encoding: 'utf8' });

/** Gives a terminal a past, as if agents had run in it. */
async function hadConversations(box, id, conversations) {
  await box.cli(['stop']);
  const path = storedFiles(box).find((file) => file.includes(id) && file.endsWith('record.json'));
  writeStored(box, path, JSON.stringify({ ...JSON.parse(readStored(box, path)), conversations }));
}

describe('history and usage', () => {
  it(
    'cover every agent, with no terminal involved',
    inSandbox(async (box) => {
      assert.equal(await box.cli(['history']), 'No conversations.');
      assert.equal(await box.cli(['usage']), 'No tokens were used.');
      for (const [number, agent] of AGENTS.entries())
        converse(agent, box.home, { id: idOf(number), folder: `/work/${agent}` }, [turn(number)]);

      assert.deepEqual(
        (await box.json(['history'])).map(({ agent }) => agent),
        AGENTS.toReversed(),
      );
      assert.deepEqual(ids(await box.json(['history', '--project', '/work/codex'])), [idOf(1)]);
      const env = { TZ: 'Asia/Tokyo' };
      assert.match(
        await box.cli(['history', '--agent', 'claude'], { env }),
        /\n2026-03-10 21:00 +claude +0{8}\S+ +anthropic +big +high +1,100 +- +\/work\/claude +prompt 0$/,
      );
      assert.match(await box.cli(['history', '--limit', '2']), /\nAnd 4 earlier/);
      assert.match(await box.cli(['usage']), /\nTotal +6 +600 +120 +6,000 +0 +6,720$/);
      for (const TZ of ['Pacific/Auckland', 'NZST-13']) {
        const { rows } = await box.json(['usage', '--by', 'day'], { env: { TZ } });
        assert.deepEqual(
          rows.map(({ day, total }) => [day, total]),
          [['2026-03-11', 6 * TOTAL]],
        );
      }
    }),
  );

  it(
    "find homes that the caller or a terminal has moved, and each conversation's terminal",
    inSandbox(async (box) => {
      const [callers, terminals] = [box.path('callers'), box.path('its own')];
      converse('claude', box.home, shop, [turn(1)]);
      converse('claude', box.home, { ...shop, id: idOf(2), home: terminals }, [turn(2)]);
      converse('codex', box.home, { ...shop, id: idOf(3), home: callers }, [turn(3)]);
      const id = await box.start('sleep 999', { flags: ['--name', 'api'] });
      const environment = { CLAUDE_CONFIG_DIR: terminals };
      await hadConversations(box, id, [{ agent: 'claude', id: idOf(2), environment }]);

      const rows = await box.json(['history'], { env: { CODEX_HOME: 'callers' } });
      assert.deepEqual(
        rows.map((row) => [row.id, row.environment, row.terminal?.name]),
        [
          [idOf(3), { CODEX_HOME: callers }, undefined],
          [idOf(2), environment, 'api'],
          [idOf(1), {}, undefined],
        ],
      );
      assert.deepEqual(ids(await box.json(['history', 'api'])), [idOf(2)]);
    }),
  );

  it(
    'refuse bad options by name',
    inSandbox(async (box) => {
      const refusals = [
        [['history', 'nobody'], /No terminal has the id or name "nobody"/],
        [['history', '--agent', 'hal'], /No agent is called "hal".*claude/],
        [['history', '--limit', 'ten'], /limit: must be a whole number/],
        [['usage', '--by', 'week'], /must be day, model, project or agent/],
        [['usage', '--since', '2026-02-30'], /since: must be a day/],
      ];
      for (const [args, cause] of refusals) {
        const { code, stderr } = await box.run(args);
        assert.equal(code, 1);
        assert.match(stderr, cause);
      }
    }),
  );

  it(
    'print no control character of a transcript',
    inSandbox(async (box) => {
      const sly = '\x1b]52;c;eA==\x07\x9b2J\u202e\nnext';
      converse('claude', box.home, { ...shop, folder: `/work/${sly}` }, [turn(1, { prompt: sly })]);
      for (const verb of ['history', 'usage'])
        assert.match(
          await box.cli([verb]),
          /^[^\p{Cc}\u202e]+\n[^\p{Cc}\u202e]+next[^\p{Cc}]*(\nTotal.*)?$/u,
        );
    }),
  );

  it(
    "follow OpenCode's database while it is written, after a crash and when closed, and change no file",
    inSandbox(async (box) => {
      const { path, database } = openOpenCode(box.home);
      const requestsIn = async (folder) => {
        const before = contentsOf(folder);
        const { total } = await box.json(['usage'], { env: { HOME: join(folder, '../../..') } });
        assert.equal(contentsOf(folder), before);
        return total.requests;
      };
      addToOpenCode(database, shop, [turn(1)]);
      assert.equal(await requestsIn(dirname(path)), 1);
      database.exec('BEGIN');
      addToOpenCode(database, shop, [turn(2)]);
      assert.equal(await requestsIn(dirname(path)), 1);
      database.exec('COMMIT');
      assert.equal(await requestsIn(dirname(path)), 2);

      execFileSync('sh', ['-c', 'mkdir "crashed #1?" && cp -R .local "crashed #1?"'], { cwd: box.home });
      assert.equal(await requestsIn(box.path('crashed #1?/.local/share/opencode')), 2);
      addToOpenCode(database, shop, [turn(3)]);
      // This is all that a close leaves. The real one takes effect only once its statements have been collected.
      database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
      execFileSync(
        'sh',
        ['-c', 'mkdir closed && cp -R .local closed && rm closed/.local/share/opencode/*.db-*'],
        { cwd: box.home },
      );
      assert.equal(await requestsIn(box.path('closed/.local/share/opencode')), 3);
      database.close();
    }),
  );

  it(
    'go on from the cache under a new host, and do without a damaged one',
    inSandbox(async (box) => {
      const padding = { type: 'unknown', text: 'x'.repeat(2000) };
      const transcript = new Transcript('claude', box.home, shop)
        .append(padding)
        .add(turn(1))
        .append(padding);
      const title = async () => (await box.json(['history']))[0].title;
      await title();
      await box.cli(['stop']);
      // Only a reader that starts again sees this.
      writeFileSync(transcript.path, readFileSync(transcript.path, 'utf8').replace('prompt 1', 'prompt X'));
      transcript.add(turn(2));
      assert.equal(await title(), 'prompt 1');
      assert.equal((await box.json(['usage'])).total.total, 2 * TOTAL);

      await box.cli(['stop']);
      writeFileSync(
        cacheOf(box),
        readFileSync(cacheOf(box), 'latin1').replace('prompt 1', 'prompt ?'),
        'latin1',
      );
      assert.equal(await title(), 'prompt X');
    }),
  );

  it(
    'store no credential, and no text at all once that is turned off',
    inSandbox(async (box) => {
      converse('claude', box.home, shop, [turn(1, { prompt: `some words and ${GITHUB_TOKEN}` })]);
      converse('codex', box.home, { ...shop, folder: `/work/${GITHUB_TOKEN}` }, [turn(2)]);
      assert.equal((await box.json(['history'])).length, 2);
      assert.deepEqual(filesHolding(box, 'some words'), ['history/cache']);
      assert.deepEqual(filesHolding(box, GITHUB_TOKEN), []);
      assert.deepEqual(
        [box.folder.history, cacheOf(box)].map((path) => statSync(path).mode & 0o777),
        [0o700, 0o600],
      );

      await writeSettings(box.folder, { storeText: false });
      await until('the cache is gone', () => !existsSync(box.folder.history));
      await box.cli(['stop']);
      assert.match(await box.cli(['history']), /some words/);
      assert.deepEqual(filesHolding(box, 'some words'), []);
    }),
  );
});
