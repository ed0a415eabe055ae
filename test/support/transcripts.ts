// Writes made-up conversations in the shapes that the agents give them.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';

export const NOON = Date.parse('2026-03-10T12:00:00Z');
export const MINUTE = 60_000;
/** What each request of a turn uses, unless it says otherwise. 5 of the output tokens are reasoning. */
export const TOKENS = { input: 100, output: 20, cacheRead: 1000, cacheWrite: 0 };
export const TOTAL = 1120;

export const idOf = (number) => `${String(number).padStart(8, '0')}-0000-4000-8000-000000000000`;

/** A prompt and its answer. Turns with one number are copies of each other. */
export function turn(number, more = {}) {
  const at = NOON + number * MINUTE;
  return { key: `key${number}`, at, prompt: `prompt ${number}`, model: 'big', ...TOKENS, ...more };
}

export const jsonLines = (entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');
const iso = (at) => new Date(at).toISOString();
const text = (words) => [{ type: 'text', text: words }];

const claude = {
  home: '.claude',
  path: ({ id, folder }) => `projects/${folder.replace(/\W/g, '-')}/${id}.jsonl`,
  begin: () => [{ type: 'api-request-route', provider: 'firstParty' }],
  ask: ({ at, prompt }, { folder }) => [
    { type: 'user', cwd: folder, timestamp: iso(at), message: { role: 'user', content: prompt } },
  ],
  answer: ({ key, at, model, effort = 'high', input, output, cacheRead }, { folder }) =>
    [1, output].map((output_tokens) => ({
      type: 'assistant',
      cwd: folder,
      timestamp: iso(at),
      effort,
      message: {
        id: key,
        model,
        content: text('answer'),
        stop_reason: 'end_turn',
        usage: { input_tokens: input, output_tokens, cache_read_input_tokens: cacheRead },
      },
    })),
};

export const codexEvent = (at, payload) => ({ timestamp: iso(at), type: 'event_msg', payload });
export const codexUsage = ({ input, output, cacheRead }) => ({
  input_tokens: input + cacheRead,
  cached_input_tokens: cacheRead,
  output_tokens: output,
  reasoning_output_tokens: 5,
});

const codex = {
  home: '.codex',
  path: ({ id }) => `sessions/2026/03/10/rollout-2026-03-10T12-00-00-${id}.jsonl`,
  begin: ({ id, folder, meta }) => [
    { type: 'session_meta', payload: { id, cwd: folder, model_provider: 'openai', ...meta } },
  ],
  ask: ({ at, prompt, model, effort = 'high' }) => [
    codexEvent(at, { type: 'task_started' }),
    { timestamp: iso(at), type: 'turn_context', payload: { model, effort } },
    codexEvent(at, { type: 'item_completed', item: { type: 'UserMessage', content: text(prompt) } }),
  ],
  answer(request) {
    const { key, at, model } = request;
    const usage = codexUsage(request);
    const info = { total_token_usage: usage, last_token_usage: usage, model_context_window: 200_000 };
    return [
      { timestamp: iso(at), type: 'token_usage_record', payload: { response_id: key, model, usage } },
      codexEvent(at, { type: 'token_count', info }),
      codexEvent(at, { type: 'task_complete', last_agent_message: 'answer' }),
    ];
  },
};

const gemini = {
  home: '.gemini',
  path: ({ id, folder }) =>
    `tmp/${folder.replace(/\W/g, '')}/chats/session-2026-03-10T12-00-${id.slice(0, 8)}.jsonl`,
  begin: ({ id }) => [
    { sessionId: id, projectHash: 'hash', kind: 'main' },
    { id: 'context', type: 'user', content: text('<session_context>today') },
  ],
  ask: ({ key, at, prompt }) => [
    { id: `to ${key}`, type: 'user', timestamp: iso(at), content: text(prompt) },
  ],
  answer({ key, at, model, input, output, cacheRead }) {
    const message = { id: key, type: 'gemini', timestamp: iso(at), content: 'answer', model };
    const tokens = { input: input + cacheRead, output: output - 5, cached: cacheRead, thoughts: 5, tool: 0 };
    return [message, { ...message, tokens }, { $set: { lastUpdated: iso(at) } }];
  },
};

const copilot = {
  home: '.copilot',
  path: ({ id }) => `session-state/${id}/events.jsonl`,
  begin: ({ id, folder }) => [{ type: 'session.start', data: { sessionId: id, context: { cwd: folder } } }],
  ask: ({ at, prompt }) => [{ type: 'user.message', timestamp: iso(at), data: { content: prompt } }],
  answer({ key, at, model, input, output, cacheRead }) {
    const counts = { inputTokens: input + cacheRead, outputTokens: output, cacheReadTokens: cacheRead };
    return [
      {
        type: 'session.usage_record',
        timestamp: iso(at),
        data: { usage: { apiCallId: key, model, ...counts } },
      },
      { type: 'assistant.message', timestamp: iso(at), data: { content: 'answer', toolRequests: [] } },
    ];
  },
};

const pi = {
  home: '.pi/agent',
  path: ({ id, folder }) => `sessions/${folder.replace(/\W/g, '-')}/2026-03-10_${id}.jsonl`,
  begin: ({ id, folder }) => [{ type: 'session', id, cwd: folder }],
  ask: ({ at, prompt }) => [
    { type: 'message', timestamp: iso(at), message: { role: 'user', content: text(prompt) } },
  ],
  answer({ key, at, model, input, output, cacheRead }) {
    const usage = { input, output, cacheRead, cacheWrite: 0 };
    const message = { role: 'assistant', provider: 'mock', model, usage, stopReason: 'stop' };
    return [{ type: 'message', id: key, timestamp: iso(at), message }];
  },
};

export const SHAPES = { claude, codex, gemini, copilot, pi };
export const AGENTS = [...Object.keys(SHAPES), 'opencode'];

export function writeDeep(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** One conversation's file. */
export class Transcript {
  constructor(agent, userHome, { home = join(userHome, SHAPES[agent].home), ...conversation }) {
    this.shape = SHAPES[agent];
    this.conversation = conversation;
    this.path = writeDeep(
      join(home, this.shape.path(conversation)),
      jsonLines(this.shape.begin(conversation)),
    );
    if (agent === 'gemini') writeFileSync(join(this.path, '../../.project_root'), conversation.folder);
  }

  entriesOf(request) {
    const { shape, conversation } = this;
    return [
      ...shape.ask(request, conversation),
      ...(request.unanswered ? [] : shape.answer(request, conversation)),
    ];
  }

  add(...turns) {
    return this.append(...turns.flatMap((request) => this.entriesOf(request)));
  }

  append(...entries) {
    appendFileSync(this.path, jsonLines(entries));
    return this;
  }
}

export function openOpenCode(userHome) {
  const path = join(userHome, '.local/share/opencode/opencode.db');
  mkdirSync(dirname(path), { recursive: true });
  const database = new DatabaseSync(path);
  database.exec(`
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS session (id text PRIMARY KEY, parent_id text, directory text, title text, time_updated integer);
    CREATE TABLE IF NOT EXISTS message (id text PRIMARY KEY, session_id text, time_created integer, time_updated integer, data text)`);
  return { path, database };
}

/** Adds turns to a session. An unanswered one has the empty message that OpenCode stores before it asks. */
export function addToOpenCode(database, { id, folder, title = 'prompt 1', parent = null }, turns) {
  database
    .prepare('INSERT OR REPLACE INTO session VALUES (?, ?, ?, ?, ?)')
    .run(id, parent, folder, title, NOON);
  const insert = database.prepare('INSERT INTO message VALUES (?, ?, ?, ?, ?)');
  for (const { key, at, model, input, output, cacheRead, unanswered } of turns) {
    const asked = { role: 'assistant', modelID: model, providerID: 'mock', time: { created: at } };
    const tokens = { input, output: output - 5, reasoning: 5, cache: { read: cacheRead, write: 0 } };
    const answer = unanswered ? asked : { ...asked, tokens, finish: 'stop' };
    for (const [place, message] of [{ role: 'user', time: { created: at } }, answer].entries())
      insert.run(`${id} ${key} ${place}`, id, at, at, JSON.stringify(message));
  }
}

/** Writes a whole conversation of any agent, and returns its path. */
export function converse(agent, userHome, conversation, turns) {
  if (agent !== 'opencode') return new Transcript(agent, userHome, conversation).add(...turns).path;
  const { path, database } = openOpenCode(userHome);
  addToOpenCode(database, conversation, turns);
  database.close();
  return path;
}
