import { memo } from 'preact/compat';
import { useRef } from 'preact/hooks';
import type { Card } from '../../extension/overview/messages';
import { Age, Icon, IconButton } from '../controls';
import { act } from '../notices';
import { themeColor } from './ansi';
import { Answer } from './answer';
import { STATUSES } from './desk';
import { Preview } from './preview';

const MAX_NEWS = 2;

/** The latest few, failures before all else. The tooltip has every one. */
function News({ news }: Pick<Card, 'news'>) {
  const ranked = news.toSorted((a, b) => +b.isFailure - +a.isFailure || b.at - a.at);
  const hidden = news.length - MAX_NEWS;
  return (
    <div class="news" title={news.map(({ text }) => text).join('\n')}>
      <p class="caption">While you were away{hidden > 0 && ` · ${hidden} more`}</p>
      <ul>
        {ranked.map(({ text, at, isFailure }, index) => (
          <li key={index} class={index < MAX_NEWS ? undefined : 'unseen'} data-failure={isFailure}>
            <Icon name={isFailure ? 'error' : 'info'} />
            <span class="cut">{text}</span>
            <Age of={at} />
          </li>
        ))}
      </ul>
    </div>
  );
}

interface Props {
  card: Card;
  /** Only one card is in the Tab order. Arrow keys reach the others. */
  isCurrent: boolean;
  /** If not, the card is the last that was known. */
  isReached: boolean;
}

export const TerminalCard = memo(({ card, isCurrent, isReached }: Props) => {
  const { key, name, status, step, agent, since } = card;
  const element = useRef<HTMLElement>(null);
  const tabIndex = isCurrent ? 0 : -1;
  const isLive = card.isRunning && isReached;
  const action = (request: 'goTo' | 'watch' | 'interrupt' | 'close', icon: string, label: string) => (
    <IconButton icon={icon} label={label} tabIndex={tabIndex} onClick={() => act(request, { key })} />
  );

  return (
    <article
      ref={element}
      id={key}
      class="card"
      data-status={isReached ? status : undefined}
      tabIndex={tabIndex}
      aria-label={name}
      aria-description={[STATUSES[status].label, agent, step].filter(Boolean).join(', ')}
      onKeyDown={(event) =>
        event.key === 'Enter' && event.target === element.current && isReached && act('goTo', { key })
      }
    >
      <div class="title">
        {card.emoji ?? (
          <Icon
            name={card.icon ?? (agent ? 'sparkle' : 'terminal')}
            color={card.color ? themeColor(card.color) : undefined}
          />
        )}
        <h3 class="cut" title={name}>
          {name}
        </h3>
        {card.hasUnreadOutput && (
          <span class="unread" role="img" aria-label="Unread output" title="Unread output" />
        )}
        <span class="cut muted detail">{[agent, card.branch].filter(Boolean).join(' · ')}</span>
        {isLive && !card.isAttached && action('watch', 'eye', 'Watch in a Tab')}
        {isLive && action('interrupt', 'debug-stop', `Interrupt (${agent ? 'Esc' : 'Ctrl+C'})`)}
        {isReached && action('goTo', 'arrow-right', 'Go to Terminal')}
        {isReached && action('close', 'trash', 'Close Terminal')}
      </div>
      <p class="state">
        <Icon name={isReached ? STATUSES[status].icon : 'debug-disconnect'} />
        <strong>{isReached ? STATUSES[status].label : `Was ${STATUSES[status].label.toLowerCase()}`}</strong>
        <span class="cut" title={step ?? undefined}>
          {step}
        </span>
        {since !== null && <Age of={since} />}
      </p>
      <Preview card={card} within={element} />
      {card.news.length > 0 && <News news={card.news} />}
      {isLive && <Answer card={card} tabIndex={tabIndex} />}
    </article>
  );
});
