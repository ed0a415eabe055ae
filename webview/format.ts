const compactNumbers = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

export const compact = (value: number) => compactNumbers.format(value);
export const exact = (value: number) => value.toLocaleString('en');
export const plural = (count: number, noun: string) => `${exact(count)} ${noun}${count === 1 ? '' : 's'}`;

export function age(time: number, now: number): string {
  const minutes = Math.floor((now - time) / 60_000);
  if (minutes < 1) return 'now';
  if (minutes < 60) return `${minutes} min ago`;
  const hours = Math.floor(minutes / 60);
  return hours < 48 ? `${hours} h ago` : `${Math.floor(hours / 24)} days ago`;
}

/** Whether each word of the filter is in one of the texts, in any case. */
export function matches(filter: string, texts: (string | null | undefined)[]): boolean {
  const all = texts.join('\n').toLowerCase();
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word));
}
