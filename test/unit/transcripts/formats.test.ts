import assert from 'node:assert/strict';
import { renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  AGENTS,
  addToOpenCode,
  codexEvent,
  codexUsage,
  converse,
  idOf,
  jsonLines,
  MINUTE,
  NOON,
  openOpenCode,
  TOKENS,
  TOTAL,
  Transcript,
  turn,
  writeDeep,
} from '../../support/transcripts';
import { asUser } from './user';

const first = { id: idOf(1), folder: '/work/shop' };
const second = { id: idOf(2), folder: '/work/blog' };
const ids = (rows) => rows.map(({ id }) => id);

for (const agent of AGENTS) {
  describe(`transcripts of ${agent}`, () => {
    it(
      'give one row, and tokens that do not overlap',
      asUser(async (user) => {
        const path = converse(agent, user.home, first, [turn(1), turn(2, { model: 'small', input: 300 })]);
        const [row, ...others] = await user.list();
        assert.deepEqual(others, []);
        assert.deepEqual(row, {
          ...row,
          ...first,
          agent,
          path,
          model: 'small',
          title: 'prompt 1',
          contextTokens: 1300,
          lastRequestAt: NOON + 2 * MINUTE,
          cutOff: false,
        });
        assert.ok(row.provider);
        assert.deepEqual((await user.usage({ by: ['model'] })).rows, [
          { model: 'small', ...TOKENS, input: 300, total: TOTAL + 200, requests: 1 },
          { model: 'big', ...TOKENS, total: TOTAL, requests: 1 },
        ]);
      }),
    );

    it(
      'count what a fork has copied once',
      asUser(async (user) => {
        converse(agent, user.home, first, [turn(1), turn(2)]);
        converse(agent, user.home, second, [turn(1), turn(2), turn(3)]);
        assert.deepEqual(ids(await user.list()), [second.id, first.id]);
        assert.equal((await user.usage()).total.total, 3 * TOTAL);
      }),
    );

    it(
      'tell a resume what it needs',
      asUser(async (user) => {
        const path = converse(agent, user.home, first, [turn(1)]);
        converse(agent, user.home, second, [turn(2), turn(3, { unanswered: true })]);
        converse(agent, user.home, { ...first, id: idOf(3) }, []);
        const described = await user.describe(agent, first.id);
        assert.deepEqual(described, { ...described, path, model: 'big', title: 'prompt 1', cutOff: false });
        assert.equal((await user.describe(agent, second.id, { path })).cutOff, true);
        assert.equal(await user.describe(agent, idOf(3)), undefined);
        assert.equal(await user.describe(agent, idOf(4), { path }), undefined);
        assert.equal(await user.describe(agent, first.id.slice(0, 12)), undefined);
      }),
    );
  });
}

describe('Claude Code', () => {
  const said = (content, more = {}) => ({ type: 'user', message: { content }, ...more });

  it(
    'stays one row through a compaction, a new name and a recap',
    asUser(async (user) => {
      const transcript = new Transcript('claude', user.home, first).add(turn(1)).append(
        { type: 'custom-title', customTitle: 'Mine' },
        { type: 'ai-title', aiTitle: 'Generated' },
        { type: 'system', subtype: 'compact_boundary', compactMetadata: { postTokens: 70 } },
        said('The story so far', { isCompactSummary: true }),
        said('<command-name>/recap</command-name>'),
        {
          type: 'system',
          subtype: 'local_command',
          commandRun: { command: 'recap' },
          content: '<local-command-stdout>Half done</local-command-stdout>',
        },
        { type: 'assistant', message: { id: 'error', model: '<synthetic>' } },
      );
      const [row] = await user.list();
      assert.deepEqual(row, {
        ...row,
        title: 'Mine',
        recap: 'Half done',
        contextTokens: 70,
        model: 'big',
        effort: 'high',
        cutOff: false,
      });

      transcript.add(turn(2, { unanswered: true })).append(said([{ text: '[Request interrupted by user]' }]));
      assert.equal((await user.describe('claude', first.id)).cutOff, false);
    }),
  );

  it(
    "counts subagents' and compactions' tokens, and lists neither",
    asUser(async (user) => {
      const transcript = new Transcript('claude', user.home, first).add(turn(1));
      const aside = (name, entries) =>
        writeDeep(
          transcript.path.replace('.jsonl', `/subagents/${name}`),
          jsonLines(entries.map((entry) => ({ ...entry, isSidechain: true }))),
        );
      const call = (uuid, more) => ({
        type: 'attachment',
        uuid,
        attachment: { type: 'model_call', ...more },
      });
      aside('agent-1.jsonl', transcript.entriesOf(turn(2)));
      aside('model-calls/calls.jsonl.record', [
        call('a', { sent: { model: 'big' } }),
        call('b', { came: { usage: { input_tokens: 7 } } }),
      ]);
      assert.deepEqual(ids(await user.list()), [first.id]);
      const { rows } = await user.usage({ by: ['model'] });
      assert.deepEqual(
        rows.map(({ model, total }) => [model, total]),
        [['big', 2 * TOTAL + 7]],
      );
    }),
  );

  it(
    'is listed under the id that it went on with, in the terminal that had the old one',
    asUser(async (user) => {
      new Transcript('claude', user.home, first)
        .add(turn(1))
        .append({ type: 'continued-in', continuedInSessionId: second.id });
      assert.deepEqual(ids(await user.list()), [first.id]);
      converse('claude', user.home, second, [turn(1), turn(2)]);
      const rows = await user.list({ holdings: [{ agent: 'claude', id: first.id, terminal: { id: 't' } }] });
      assert.deepEqual(
        rows.map(({ id, terminal }) => [id, terminal.id]),
        [[second.id, 't']],
      );
      assert.equal((await user.describe('claude', first.id)).continuedIn, second.id);
    }),
  );
});

describe('Codex', () => {
  it(
    'takes titles from the index, and leaves out subagents and the archive',
    asUser(async (user) => {
      converse('codex', user.home, first, [turn(1)]);
      const child = converse('codex', user.home, { ...second, meta: { thread_source: 'subagent' } }, [
        turn(2),
      ]);
      const old = converse('codex', user.home, { ...first, id: idOf(3) }, [turn(3)]);
      renameSync(old, writeDeep(join(user.home, '.codex/archived_sessions', basename(old)), ''));
      const names = ['Old', 'New'].map((thread_name) => ({ id: first.id, thread_name }));
      writeDeep(join(user.home, '.codex/session_index.jsonl'), jsonLines(names));
      const rows = await user.list();
      assert.deepEqual(rows, [
        { ...rows[0], id: first.id, title: 'New', recap: 'answer', effort: 'high', contextWindow: 200_000 },
      ]);
      assert.equal((await user.usage()).total.requests, 3);
      assert.equal((await user.describe('codex', first.id, { path: child })).title, 'New');
    }),
  );

  it(
    'can resume a fork that has had no prompt of its own',
    asUser(async (user) => {
      converse('codex', user.home, { ...first, meta: { history_base: { thread_id: second.id } } }, []);
      assert.ok(await user.describe('codex', first.id));
    }),
  );

  it(
    'counts from running totals where a rollout has no usage records',
    asUser(async (user) => {
      const totalAfter = (requests) =>
        codexEvent(NOON, {
          type: 'token_count',
          info: {
            last_token_usage: codexUsage(TOKENS),
            total_token_usage: { input_tokens: 1100 * requests },
          },
        });
      const copied = [totalAfter(1), totalAfter(1), totalAfter(2)];
      new Transcript('codex', user.home, first).append(...copied);
      new Transcript('codex', user.home, { ...second, meta: { forked_from_id: first.id } }).append(
        { type: 'session_meta', payload: { id: first.id } },
        ...copied,
        totalAfter(3),
      );
      new Transcript('codex', user.home, { ...first, id: idOf(3) }).append(totalAfter(1));
      assert.equal((await user.usage()).total.total, 4 * TOTAL);
      assert.equal((await user.list()).length, 3);
    }),
  );
});

describe('Gemini CLI', () => {
  it(
    'takes its summary as the title',
    asUser(async (user) => {
      new Transcript('gemini', user.home, first).add(turn(1)).append({ $set: { summary: 'Fix the cart' } });
      assert.equal((await user.list())[0].title, 'Fix the cart');
    }),
  );
});

describe('OpenCode', () => {
  it(
    'counts a child session without listing it, and skips a damaged message',
    asUser(async (user) => {
      const { database } = openOpenCode(user.home);
      addToOpenCode(database, { ...first, title: 'New session - 2026-03-10T12:00:00.000Z' }, [turn(1)]);
      addToOpenCode(database, { ...second, parent: first.id }, [turn(2)]);
      database.prepare('INSERT INTO message VALUES (?, ?, 1, 1, ?)').run('torn', first.id, '{"role":');
      database.close();
      assert.deepEqual(
        (await user.list()).map(({ id, title }) => [id, title]),
        [[first.id, null]],
      );
      assert.equal((await user.usage()).total.requests, 2);
    }),
  );
});
