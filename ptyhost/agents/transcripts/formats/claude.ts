import { basename } from 'node:path';
import { type Digest, type LineFormat, notePrompt, noteRequest, type Spend } from '../digest';
import { count, type Field, folder, items, name, prose, time } from '../fields';

/** Claude Code writes these itself, in place of an answer. */
const SYNTHETIC_MODEL = '<synthetic>';
const INTERRUPTION = '[Request interrupted by user';
/** Slash commands and shell escapes are stored as user messages. Those that prompt the model get an answer. */
const LOCAL_COMMAND = /^<(command-|local-command-|bash-)/;

function spending(entry: Field, key: string, model: string | undefined, usage: Field) {
  return {
    key,
    model,
    at: time(entry?.timestamp),
    input: count(usage?.input_tokens),
    output: count(usage?.output_tokens),
    cacheRead: count(usage?.cache_read_input_tokens),
    cacheWrite: count(usage?.cache_creation_input_tokens),
  };
}

function readUser(entry: NonNullable<Field>, digest: Digest): void {
  if (entry.isSidechain || entry.isMeta || entry.isCompactSummary) return;
  const text = prose(entry.message?.content);
  if (text?.startsWith(INTERRUPTION)) digest.cutOff = false;
  else if (!LOCAL_COMMAND.test(text ?? '')) {
    notePrompt(digest, text, time(entry.timestamp));
    digest.continuedIn = undefined;
  }
}

/** There is one entry for each block of a message, and each repeats the message's usage. */
function readAssistant(entry: NonNullable<Field>, digest: Digest, spend: Spend): void {
  const { message } = entry;
  const model = name(message?.model);
  const key = name(message?.id) ?? name(entry.uuid);
  if (!key || model === SYNTHETIC_MODEL) return;
  const request = spending(entry, key, model, message?.usage);
  if (entry.isSidechain) {
    spend(request);
    return;
  }
  noteRequest(digest, request, spend);
  digest.effort = name(entry.effort);
  // A block that is stored while its message still streams has no reason to stop yet.
  const isAnswer = name(items(message?.content).at(-1)?.type) === 'text';
  digest.cutOff = message?.stop_reason ? name(message.stop_reason) === 'tool_use' : !isAnswer;
}

/** Calls that are no part of the conversation, such as a compaction's, are recorded in a file of their own. */
function readModelCall(entry: NonNullable<Field>, digest: Digest, spend: Spend): void {
  const { sent, came } = entry.attachment ?? {};
  const key = name(entry.uuid);
  if (!digest.hasTurns) digest.model = name(sent?.model) ?? digest.model;
  if (came && key) spend(spending(entry, key, digest.model, came.usage));
}

function readSystem(entry: NonNullable<Field>, digest: Digest): void {
  if (entry.isSidechain) return;
  const subtype = name(entry.subtype);
  if (subtype === 'away_summary') digest.recap = prose(entry.content);
  if (subtype === 'local_command' && name(entry.commandRun?.command) === 'recap')
    digest.recap = prose(entry.content)?.replace(/<\/?local-command-stdout>/g, '');
  if (subtype === 'compact_boundary')
    digest.contextTokens = count(entry.compactMetadata?.postTokens) || undefined;
}

export const claude: LineFormat = {
  begin: (path) => ({ id: basename(path, '.jsonl') }),
  read(entry, digest, spend) {
    digest.folder ??= folder(entry.cwd);
    switch (name(entry.type)) {
      case 'user':
        return readUser(entry, digest);
      case 'assistant':
        return readAssistant(entry, digest, spend);
      case 'system':
        return readSystem(entry, digest);
      case 'attachment':
        if (name(entry.attachment?.type) === 'model_call') readModelCall(entry, digest, spend);
        break;
      case 'api-request':
        digest.lastRequestAt = time(entry.timestamp) ?? digest.lastRequestAt;
        break;
      case 'api-request-route':
        digest.provider = name(entry.provider)?.replace(/^firstParty$/, 'anthropic');
        break;
      case 'custom-title':
        digest.title = prose(entry.customTitle);
        break;
      case 'ai-title':
        digest.generatedTitle = prose(entry.aiTitle);
        break;
      case 'continued-in':
        digest.continuedIn = name(entry.continuedInSessionId);
    }
  },
};
