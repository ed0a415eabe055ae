import { useRef } from 'preact/hooks';
import type { Card } from '../../extension/overview/messages';
import { act, announce } from '../notices';

/** The text stays in the field until the terminal has it, and cannot be sent again meanwhile. */
export function Answer({ card, tabIndex }: { card: Card; tabIndex: number }) {
  const field = useRef<HTMLInputElement>(null);

  async function onKeyDown({ key, repeat, isComposing }: KeyboardEvent) {
    const input = field.current;
    if (key !== 'Enter' || repeat || isComposing || !input || input.readOnly) return;
    input.readOnly = true;
    const isSent = await act('answer', { key: card.key, text: input.value });
    input.readOnly = false;
    if (!isSent) return;
    input.value = '';
    announce(`Sent to ${card.name}.`);
  }

  return (
    <input
      ref={field}
      type="text"
      class="answer"
      aria-label={`Answer ${card.name}`}
      placeholder={card.agent ? 'Answer, then Enter' : 'Type, then Enter'}
      autocomplete="off"
      spellcheck={false}
      tabIndex={tabIndex}
      onKeyDown={onKeyDown}
    />
  );
}
