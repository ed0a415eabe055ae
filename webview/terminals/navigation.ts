/** The nearest card in the next row of `onward`, which is in reading order or its reverse. */
function inNextRow(from: HTMLElement, onward: HTMLElement[]): HTMLElement | undefined {
  const top = onward.find(({ offsetTop }) => offsetTop !== from.offsetTop)?.offsetTop;
  const distance = ({ offsetLeft }: HTMLElement) => Math.abs(offsetLeft - from.offsetLeft);
  return onward.filter(({ offsetTop }) => offsetTop === top).sort((a, b) => distance(a) - distance(b))[0];
}

function destination(key: string, from: HTMLElement): HTMLElement | undefined {
  const cards = [...document.querySelectorAll<HTMLElement>('.card')];
  const index = cards.indexOf(from);
  switch (key) {
    case 'ArrowLeft':
      return cards[index - 1];
    case 'ArrowRight':
      return cards[index + 1];
    case 'ArrowUp':
      return inNextRow(from, cards.slice(0, index).reverse());
    case 'ArrowDown':
      return inNextRow(from, cards.slice(index + 1));
    case 'Home':
      return cards[0];
    case 'End':
      return cards.at(-1);
  }
}

export const cardAround = ({ target }: Event) => (target as Element).closest<HTMLElement>('.card');

/** Arrow keys, Home and End move between cards. Escape leaves a card's controls for the card. */
export function navigate(event: KeyboardEvent): void {
  const card = cardAround(event);
  if (!card || event.altKey || event.ctrlKey || event.metaKey) return;
  const next = event.target === card ? destination(event.key, card) : event.key === 'Escape' && card;
  if (!next) return;
  event.preventDefault();
  next.focus();
}

/** Brings a card into view, ready for an answer. */
export function focusAnswer(key: string): void {
  const card = document.getElementById(key);
  card?.scrollIntoView({ block: 'nearest' });
  (card?.querySelector('input') ?? card)?.focus();
}
