/** What programs can ask about a terminal, in the terminal's own words. */
export interface Traits {
  /** X11 colour specifications, by the OSC address that asks for them: `10`, `11`, `12` or `4;INDEX`. */
  colors: Record<string, string>;
  /** The parameters of the answers to DA1 and DA2. */
  primaryAttributes: string;
  secondaryAttributes: string;
  /** The answer to XTVERSION. */
  version: string;
  kittyKeyboard: boolean;
  cellPixels: { width: number; height: number };
}

const ANSI_COLORS =
  '000000 cd3131 0dbc79 e5e510 2472c8 bc3fbc 11a8cd e5e5e5 666666 f14c4c 23d18b f5f543 3b8eea d670d6 29b8db e5e5e5';

function specification(hex: string): string {
  return `rgb:${hex.replace(/../g, '$&$&/').slice(0, -1)}`;
}

/** VS Code 1.114 in its default dark theme. */
export const DEFAULT_TRAITS: Traits = {
  colors: { 10: specification('cccccc'), 11: specification('181818'), 12: specification('cccccc') },
  primaryAttributes: '1;2',
  secondaryAttributes: '0;276;0',
  version: 'xterm.js(6.1.0-beta.191)',
  kittyKeyboard: true,
  cellPixels: { width: 8, height: 17 },
};

/** What a terminal says by not answering. */
export const UNANSWERED: Partial<Traits> = { kittyKeyboard: false, version: '' };

/** Colours add up, since each comes in a report of its own. */
export function mergeTraits<Known extends Partial<Traits>>(known: Known, learned: Partial<Traits>): Known {
  return { ...known, ...learned, colors: { ...known.colors, ...learned.colors } };
}

/** One of the 256 colours: sixteen named ones, a 6x6x6 cube and a grey ramp. */
export function defaultPaletteColor(index: number): string {
  const named = ANSI_COLORS.split(' ')[index];
  if (named) return specification(named);
  const cube = (step: number) => Math.floor((index - 16) / step) % 6;
  const levels = [36, 6, 1].map((step) =>
    index >= 232 ? 8 + (index - 232) * 10 : cube(step) && 55 + cube(step) * 40,
  );
  return specification(Buffer.from(levels).toString('hex'));
}

/** Turns `#rgb`, `#rrggbb` and `rgb:r/g/b` into the four-digit form that terminals report. */
export function normalizeColor(color: string): string | undefined {
  const digits = /^#((?:[\da-f]{3}){1,4})$/i.exec(color)?.[1];
  const channels = digits
    ? digits.match(new RegExp(`.{${digits.length / 3}}`, 'g'))
    : /^rgb:([\da-f]{1,4})\/([\da-f]{1,4})\/([\da-f]{1,4})$/i.exec(color)?.slice(1);
  return channels
    ? `rgb:${channels.map((hex) => hex.repeat(4).slice(0, 4).toLowerCase()).join('/')}`
    : undefined;
}

export function isDark(color: string): boolean {
  const [red = 0, green = 0, blue = 0] =
    color.match(/[\da-f]{4}/g)?.map((hex) => Number.parseInt(hex, 16)) ?? [];
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue < 0x8000;
}
