import { existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { type Digest, type LineFormat, notePrompt, noteRequest, type Spend, withCacheApart } from '../digest';
import { readEntries } from '../entries';
import { count, type Field, folder, name, prose, time } from '../fields';

function tokens(usage: Field) {
  return withCacheApart({
    input: count(usage?.input_tokens),
    output: count(usage?.output_tokens),
    cacheRead: count(usage?.cached_input_tokens),
    cacheWrite: count(usage?.cache_write_input_tokens),
  });
}

/** A fork either refers to its parent's rollout, or copies it after its own first line. */
function readMeta(meta: Field, digest: Digest): void {
  digest.lineage = meta?.history_base ? undefined : (name(meta?.forked_from_id) ?? name(meta?.id));
  if (digest.id) return;
  digest.id = name(meta?.id);
  digest.folder = folder(meta?.cwd);
  digest.provider = name(meta?.model_provider);
  digest.hasTurns = Boolean(meta?.history_base);
  digest.aside ||= name(meta?.thread_source) === 'subagent' || Boolean(meta?.source?.subagent);
}

/** Rollouts without usage records have only running totals. A total that comes again is the same request. */
function readTokenCount(info: Field, at: number | undefined, digest: Digest, spend: Spend): void {
  digest.contextWindow = count(info?.model_context_window) || digest.contextWindow;
  if (!info || !digest.lineage) return;
  const key = [digest.lineage, ...Object.values(tokens(info.total_token_usage))].join(' ');
  noteRequest(digest, { key, at, model: digest.model, ...tokens(info.last_token_usage) }, spend);
}

function readEvent(event: Field, at: number | undefined, digest: Digest, spend: Spend): void {
  switch (name(event?.type)) {
    case 'task_started':
      digest.cutOff = true;
      break;
    case 'user_message':
      notePrompt(digest, prose(event?.message), at);
      break;
    case 'item_completed':
      if (name(event?.item?.type) === 'UserMessage') notePrompt(digest, prose(event?.item?.content), at);
      break;
    case 'token_count':
      readTokenCount(event?.info, at, digest, spend);
      break;
    case 'thread_settings_applied':
      digest.model = name(event?.thread_settings?.model) ?? digest.model;
      digest.effort = name(event?.thread_settings?.reasoning_effort);
      digest.provider = name(event?.thread_settings?.model_provider_id) ?? digest.provider;
      break;
    case 'task_complete':
    case 'turn_aborted':
      digest.recap = prose(event?.last_agent_message) ?? digest.recap;
      digest.cutOff = false;
  }
}

export const codex: LineFormat = {
  begin: (path) => ({ aside: basename(dirname(path)) === 'archived_sessions' }),
  read({ type, timestamp, payload }, digest, spend) {
    const at = time(timestamp);
    switch (name(type)) {
      case 'session_meta':
        return readMeta(payload, digest);
      case 'event_msg':
        return readEvent(payload, at, digest, spend);
      case 'turn_context':
        digest.model = name(payload?.model) ?? digest.model;
        digest.effort = name(payload?.effort);
        break;
      case 'token_usage_record': {
        const key = name(payload?.response_id) ?? `${digest.id} ${at}`;
        const model = name(payload?.model) ?? digest.model;
        digest.lineage = undefined;
        noteRequest(digest, { key, at, model, ...tokens(payload?.usage) }, spend);
      }
    }
  },
  async titles(home) {
    const titles = new Map<string, string>();
    const path = join(home, 'session_index.jsonl');
    if (!existsSync(path)) return titles;
    const file = await open(path);
    try {
      await readEntries(file, { start: 0, end: (await file.stat()).size }, (entry) => {
        const [id, title] = [name(entry.id), prose(entry.thread_name)];
        if (id && title) titles.set(id, title);
      });
    } finally {
      await file.close();
    }
    return titles;
  },
};
