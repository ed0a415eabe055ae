import type { ConversationInfo } from '../../protocol/history-messages';
import { isConversation, titleOf } from '../transcripts/digest';
import { LINE_FORMATS } from '../transcripts/line-formats';
import type { Found } from './catalog';
import type { Holding, Home, ListQuestion } from './jobs';
import { beganIn } from './projects';
import { showable } from './threads';

const keyOf = (agent: string, id: string | undefined) => `${agent} ${id}`;
const lastRequestOf = ({ digest, changedAt }: Found) => digest.lastRequestAt ?? changedAt;

/** The latest first. One id may be in several files, and a conversation may have gone on under another id. */
function conversationsIn(found: Found[], holdings: Holding[]): Map<Found, Holding | undefined> {
  const byId = new Map<string, Found>();
  for (const thread of found.toSorted((a, b) => lastRequestOf(b) - lastRequestOf(a))) {
    const key = keyOf(thread.home.agent, thread.digest.id);
    if (isConversation(thread.digest) && !byId.has(key)) byId.set(key, thread);
  }
  const sequelOf = (first: Found) => {
    const chain = new Set([first]);
    for (const { home, digest } of chain) {
      const next = byId.get(keyOf(home.agent, digest.continuedIn));
      if (next) chain.add(next);
    }
    return [...chain].at(-1) ?? first;
  };
  const sequels = new Set([...byId.values()].map(sequelOf));
  const conversations = new Map<Found, Holding | undefined>();
  for (const thread of byId.values()) if (sequels.has(thread)) conversations.set(thread, undefined);
  for (const holding of holdings.toReversed()) {
    const thread = byId.get(keyOf(holding.agent, holding.id));
    if (thread) conversations.set(sequelOf(thread), holding);
  }
  return conversations;
}

function titlesIn({ source: { format }, path }: Home) {
  return format === 'opencode' ? undefined : LINE_FORMATS[format].titles?.(path);
}

function describe(found: Found, holding: Holding | undefined, title: string | undefined): ConversationInfo {
  const { home, digest, path } = found;
  return {
    agent: home.agent,
    label: home.label,
    id: digest.id ?? '',
    folder: digest.folder ?? null,
    provider: digest.provider ?? null,
    model: digest.model ?? null,
    effort: digest.effort ?? null,
    title: showable(title) ?? titleOf(digest),
    recap: digest.recap ?? null,
    contextTokens: digest.contextTokens ?? null,
    contextWindow: digest.contextWindow ?? null,
    lastRequestAt: lastRequestOf(found),
    cutOff: digest.cutOff ?? false,
    terminal: holding?.terminal ?? null,
    path,
    environment: home.environment,
  };
}

export async function listConversations(
  found: Found[],
  { project, limit, holdings, onlyHeld }: ListQuestion,
) {
  const isInProject = await beganIn(project);
  const matches = [...conversationsIn(found, holdings)].filter(
    ([thread, holding]) => isInProject(thread) && (holding || !onlyHeld),
  );
  const titles = new Map<Home, Map<string, string> | undefined>();
  const conversations: ConversationInfo[] = [];
  for (const [thread, holding] of matches.slice(0, limit)) {
    const { home, digest } = thread;
    if (!titles.has(home)) titles.set(home, await titlesIn(home));
    conversations.push(describe(thread, holding, titles.get(home)?.get(digest.id ?? '')));
  }
  return { conversations, total: matches.length };
}
