import { join } from 'node:path';
import { readIfPresent } from '../../../system/files';
import { type Digest, type LineFormat, notePrompt, noteRequest, type Spend, withCacheApart } from '../digest';
import { count, type Field, folder, items, name, prose, time } from '../fields';

/** Gemini CLI does not count these as the user's turns either. */
const NO_PROMPT = /^(\/|\?|<session_context>|<hook_context>)/;

/** A message is written again, whole, each time that it changes. */
function readMessage(message: Field, digest: Digest, spend: Spend): void {
  const { id, type, timestamp, content, model, tokens, toolCalls } = message ?? {};
  const [key, at, text] = [name(id), time(timestamp), prose(content)];
  if (name(type) === 'user' && text && !NO_PROMPT.test(text)) notePrompt(digest, text, at);
  if (name(type) !== 'gemini' || !key) return;
  const used = withCacheApart({
    input: count(tokens?.input) + count(tokens?.tool),
    output: count(tokens?.output) + count(tokens?.thoughts),
    cacheRead: count(tokens?.cached),
    cacheWrite: 0,
  });
  noteRequest(digest, { key, at, model: name(model), ...used }, spend);
  const calls = items(toolCalls);
  digest.cutOff = calls.some((call) => name(call?.status) !== 'cancelled');
}

export const gemini: LineFormat = {
  begin(path) {
    const project = path.slice(0, path.lastIndexOf('/chats/') + 1);
    const root = project && readIfPresent(join(project, '.project_root'));
    return { provider: 'google', folder: folder(root?.trim()) };
  },
  read(entry, digest, spend) {
    const metadata = entry.$set ?? (entry.projectHash ? entry : undefined);
    if (entry.$rewindTo) digest.cutOff = false;
    if (!metadata) return readMessage(entry, digest, spend);
    digest.id = name(metadata.sessionId) ?? digest.id;
    digest.generatedTitle = prose(metadata.summary) ?? digest.generatedTitle;
    digest.aside ||= name(metadata.kind) === 'subagent';
    for (const message of items(metadata.messages)) readMessage(message, digest, spend);
  },
};
