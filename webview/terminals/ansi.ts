import Anser from 'anser';

export interface Span {
  text: string;
  color?: string;
  background?: string;
  decorations: string[];
}

/** More than a card has room for. */
const MAX_LINES = 20;
const [INK, PAPER] = ['var(--vscode-terminal-foreground)', 'var(--vscode-editor-background)'];
const NAMES = ['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White'];

/** The theme's terminal colour for a name such as `red`. */
export function themeColor(name: string, isBright = false): string {
  const known = NAMES.find((each) => each.toLowerCase() === name);
  return `var(--vscode-terminal-ansi${isBright ? 'Bright' : ''}${known})`;
}

/** xterm's colours from 16 on: a cube of 6 x 6 x 6, then greys. */
function paletteColor(index: number): string {
  const level = (step: number) => Math.floor((index - 16) / step) % 6;
  const channels = [36, 6, 1].map((step) =>
    index >= 232 ? 8 + (index - 232) * 10 : level(step) && 55 + level(step) * 40,
  );
  return `rgb(${channels.join(', ')})`;
}

function colorOf(name: string | null, channels: string | null): string | undefined {
  if (!name) return undefined;
  if (name === 'ansi-truecolor') return `rgb(${channels})`;
  const [, kind, last = ''] = /^ansi-(bright-|palette-)?(.*)$/.exec(name) ?? [];
  return kind === 'palette-' ? paletteColor(Number(last)) : themeColor(last, kind === 'bright-');
}

/** Anser misreads the style and the colour of an underline, which the host puts last. */
function withPlainUnderlines(text: string): string {
  return text.replace(/\x1b\[([\d;:]*)m/g, (_, params: string) => {
    const kept = params
      .replace(/4:\d/g, '4')
      .match(/[345]8;5;\d+|[345]8;2(;\d+){3}|[\d:]+/g)
      ?.filter((param) => !/^58|:/.test(param));
    return `\x1b[${kept?.join(';') ?? ''}m`;
  });
}

const isBlank = (line: Span[] | undefined) => !line?.some(({ text }) => text.trim());

/** The last lines of a screen. Blank ones in a row count as one, as a full-screen program leaves many. */
export function linesOf(screen: string): Span[][] {
  const lines: Span[][] = [[]];
  for (const entry of Anser.ansiToJson(withPlainUnderlines(screen), { use_classes: true })) {
    // Anser takes the plain colours for white on black when it swaps them.
    const isSwapped = 'isInverted' in entry && entry.isInverted;
    const color = isSwapped && entry.fg === 'ansi-black' ? PAPER : colorOf(entry.fg, entry.fg_truecolor);
    const background = isSwapped && entry.bg === 'ansi-white' ? INK : colorOf(entry.bg, entry.bg_truecolor);
    for (const [index, text] of entry.content.split('\r\n').entries()) {
      if (index > 0) lines.push([]);
      if (text) lines.at(-1)?.push({ text, color, background, decorations: entry.decorations });
    }
  }
  const kept = lines.filter((line, index) => !isBlank(line) || !isBlank(lines[index - 1]));
  if (isBlank(kept.at(-1))) kept.pop();
  return kept.slice(-MAX_LINES);
}
