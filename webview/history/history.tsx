import { useState } from 'preact/hooks';
import type { Conversation } from '../../extension/overview/messages';
import { Age, Awaited, Empty, Filter, Icon, IconButton, Problems } from '../controls';
import { useAnswer } from '../extension';
import { compact, exact, matches, plural } from '../format';
import { act } from '../notices';

const PAGE_LENGTH = 50;

function contextOf({ contextTokens, contextWindow }: Conversation): string | undefined {
  if (!contextTokens) return undefined;
  return `${compact(contextTokens)}${contextWindow ? ` of ${compact(contextWindow)}` : ''} in context`;
}

function Row({ conversation }: { conversation: Conversation }) {
  const { key, label, project, model, recap, terminal, cutOff } = conversation;
  const title = conversation.title ?? 'Untitled';
  const place = terminal?.current ? `in ${terminal.name}` : cutOff && 'cut off';
  const action = (request: 'resume' | 'fork' | 'goToConversation', text: string) => (
    <button
      type="button"
      class="button"
      aria-label={`${text}: ${title}`}
      onClick={() => act(request, { key })}
    >
      {text}
    </button>
  );
  return (
    <li>
      <Icon name="comment-discussion" />
      <div>
        <h2 class="cut" title={title}>
          {title}
        </h2>
        {recap && <p class="recap">{recap}</p>}
        <p class="muted" title={project?.path}>
          {[project?.name, label, model, contextOf(conversation), place].filter(Boolean).join(' · ')} ·{' '}
          <Age of={conversation.lastRequestAt} />
        </p>
      </div>
      {terminal?.current ? action('goToConversation', 'Go To') : action('resume', 'Resume')}
      {action('fork', 'Fork')}
    </li>
  );
}

export function History({ machine }: { machine: string }) {
  const { result, error, reload } = useAnswer('history', { machine });
  const [filter, setFilter] = useState('');
  const [length, setLength] = useState(PAGE_LENGTH);
  const { conversations = [], total = 0 } = result ?? {};
  const found = conversations.filter(({ title, recap, label, model, project }) =>
    matches(filter, [title, recap, label, model, project?.path]),
  );

  return (
    <>
      <div class="toolbar">
        <p class="grows muted">
          {total > conversations.length && `The latest ${exact(conversations.length)} of `}
          {result && plural(total, 'conversation')}
        </p>
        <Filter label="Filter conversations" value={filter} onChange={setFilter} />
        <IconButton icon="refresh" label="Refresh" onClick={reload} />
      </div>
      <div class="scroller">
        {result ? <Problems problems={result.problems} /> : <Awaited error={error} />}
        {result && found.length === 0 && (
          <Empty icon="comment-discussion" title={total ? 'No conversation matches' : 'No conversations yet'}>
            {total === 0 && <p>Your coding agents’ conversations appear here, wherever you started them.</p>}
          </Empty>
        )}
        <ul class="conversations">
          {found.slice(0, length).map((conversation) => (
            <Row key={conversation.key} conversation={conversation} />
          ))}
        </ul>
        {found.length > length && (
          <button type="button" class="button more" onClick={() => setLength(length + PAGE_LENGTH)}>
            Show More
          </button>
        )}
      </div>
    </>
  );
}
