import type { RefObject } from 'preact';
import type { Card } from '../../extension/overview/messages';
import { linesOf, type Span } from './ansi';
import { useScreen } from './screens';

/** VS Code's terminal, too, shifts a colour that would be lost on the theme's background. */
const legible = (color?: string) =>
  color && `oklch(from ${color} clamp(var(--darkest), l, var(--lightest)) c h)`;

function Line({ spans, columns }: { spans: Span[]; columns: number }) {
  // Another font's glyphs may be wider than a cell, which must not wrap a line that fits.
  const wraps = spans.reduce((sum, { text }) => sum + text.length, 0) > columns;
  return (
    <div class={wraps ? 'line wraps' : 'line'} style={{ '--columns': columns }}>
      {spans.map(({ text, color, background, decorations }, index) => (
        <span
          key={index}
          class={decorations.join(' ')}
          style={{ color: background ? color : legible(color), background }}
        >
          {text}
        </span>
      ))}
    </div>
  );
}

export function Preview({ card, within }: { card: Card; within: RefObject<Element | null> }) {
  const screen = useScreen(card.key, within);
  return (
    <figure class="preview" aria-label={`Screen of ${card.name}`}>
      <div>
        {screen &&
          linesOf(screen.text).map((spans, index) => (
            <Line key={index} spans={spans} columns={screen.columns} />
          ))}
      </div>
    </figure>
  );
}
