import type { Query } from '../database';
import { type Digest, notePrompt, noteRequest, type Spend } from '../digest';
import { count, type Field, folder, name, parse, prose, time } from '../fields';

/** What a session is called until a model has named it. */
const PLACEHOLDER_TITLE = /^(New|Child) session - \d{4}-/;
const UNFINISHED = [undefined, 'tool-calls', 'unknown'];

export interface Session {
  id: string;
  /** Differs once anything in the session has changed. */
  version: string;
}

export function listSessions(query: Query): Session[] {
  const rows = query(`
    SELECT session.id, json_array(session.time_updated, count(message.id), max(message.time_updated)) AS version
    FROM session LEFT JOIN message ON message.session_id = session.id GROUP BY session.id`);
  return [...rows].map(({ id, version }) => ({ id: String(id), version: String(version) }));
}

function readMessage(message: Field, digest: Digest, spend: Spend): void {
  const { role, tokens, modelID, providerID, variant, finish, error } = message ?? {};
  const at = time(message?.time?.created);
  if (name(role) === 'user') notePrompt(digest, undefined, at);
  if (name(role) !== 'assistant') return;
  const used = {
    input: count(tokens?.input),
    output: count(tokens?.output) + count(tokens?.reasoning),
    cacheRead: count(tokens?.cache?.read),
    cacheWrite: count(tokens?.cache?.write),
  };
  // A fork gives its copies new ids, and keeps their times.
  const key = [at, time(message?.time?.completed), ...Object.values(used)].join(' ');
  noteRequest(digest, { key, at, model: name(modelID), ...used }, spend);
  digest.provider = name(providerID);
  digest.effort = name(variant) === 'default' ? undefined : name(variant);
  digest.cutOff = !error && UNFINISHED.includes(name(finish));
}

/** Reads all of a session's messages, or only the `last` few. */
export function readSession(query: Query, id: string, spend: Spend, last = -1): Digest {
  const [session] = query('SELECT directory, title, parent_id FROM session WHERE id = ?', id);
  if (!session) return {};
  const title = prose(session.title);
  const digest: Digest = {
    id,
    folder: folder(session.directory),
    aside: Boolean(session.parent_id),
    title: PLACEHOLDER_TITLE.test(title ?? '') ? undefined : title,
  };
  // A user's message holds whole diffs under `summary`.
  const messages = query(
    `SELECT json_remove(data, '$.summary') AS data
     FROM (SELECT rowid AS place FROM message WHERE session_id = ? ORDER BY time_created DESC, id DESC LIMIT ?)
     JOIN message ON message.rowid = place WHERE json_valid(data) ORDER BY time_created, id`,
    id,
    last,
  );
  for (const { data } of messages) readMessage(parse(String(data)), digest, spend);
  return digest;
}
