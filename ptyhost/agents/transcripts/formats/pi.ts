import { type LineFormat, notePrompt, noteRequest } from '../digest';
import { count, folder, name, prose, time } from '../fields';

export const pi: LineFormat = {
  read(entry, digest, spend) {
    switch (name(entry.type)) {
      case 'session':
        digest.id = name(entry.id);
        digest.folder = folder(entry.cwd);
        break;
      case 'session_info':
        digest.title = prose(entry.name);
        break;
      case 'model_change':
        digest.provider = name(entry.provider);
        digest.model = name(entry.modelId);
        break;
      case 'thinking_level_change':
        digest.effort = name(entry.thinkingLevel);
        break;
      case 'message': {
        const { role, content, provider, model, usage, stopReason } = entry.message ?? {};
        const at = time(entry.timestamp);
        if (name(role) === 'user') notePrompt(digest, prose(content), at);
        if (name(role) !== 'assistant') return;
        const request = {
          // An entry's id is short, and unique only within its file.
          key: `${name(entry.id)} ${at}`,
          at,
          model: name(model),
          input: count(usage?.input),
          output: count(usage?.output),
          cacheRead: count(usage?.cacheRead),
          cacheWrite: count(usage?.cacheWrite),
        };
        noteRequest(digest, request, spend);
        digest.provider = name(provider) ?? digest.provider;
        digest.cutOff = name(stopReason) === 'toolUse';
      }
    }
  },
};
