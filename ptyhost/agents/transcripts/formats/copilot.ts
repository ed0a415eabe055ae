import { type LineFormat, notePrompt, noteRequest, withCacheApart } from '../digest';
import { count, folder, items, name, prose, time } from '../fields';

export const copilot: LineFormat = {
  read({ id, type, timestamp, agentId, data }, digest, spend) {
    const at = time(timestamp);
    if (name(type) === 'session.usage_record') {
      const { usage } = data ?? {};
      const key = name(usage?.apiCallId) ?? name(id);
      if (!key) return;
      const used = withCacheApart({
        input: count(usage?.inputTokens),
        output: count(usage?.outputTokens),
        cacheRead: count(usage?.cacheReadTokens),
        cacheWrite: count(usage?.cacheWriteTokens),
      });
      const request = { key, at, model: name(usage?.model), ...used };
      if (agentId) return spend(request);
      noteRequest(digest, request, spend);
      digest.provider = name(usage?.providerType) ?? 'github';
      digest.contextWindow = count(usage?.maxPromptTokens) || undefined;
    }
    // Only a subagent's events name their agent.
    if (agentId) return;
    switch (name(type)) {
      case 'session.start':
      case 'session.resume':
        digest.id ??= name(data?.sessionId);
        digest.folder ??= folder(data?.context?.cwd);
        digest.model = name(data?.selectedModel) ?? digest.model;
        digest.effort = name(data?.reasoningEffort);
        break;
      case 'session.model_change':
        digest.model = name(data?.newModel) ?? digest.model;
        digest.effort = name(data?.reasoningEffort);
        break;
      case 'user.message':
        notePrompt(digest, prose(data?.content), at);
        break;
      case 'assistant.message':
        digest.cutOff = items(data?.toolRequests).length > 0;
        break;
      case 'abort':
        digest.cutOff = false;
    }
  },
};
