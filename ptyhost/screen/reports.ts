import { normalizeColor, type Traits } from './traits';

/** DA1, which every terminal answers, in order. What came before it and has no answer yet gets none. */
export const SENTINEL = Buffer.from('\x1b[c');

const PROBED_COLORS = ['10', '11', '12', ...Array.from({ length: 16 }, (_, index) => `4;${index}`)];

export const TRAITS_PROBE = Buffer.from(
  `${PROBED_COLORS.map((address) => `\x1b]${address};?\x1b\\`).join('')}\x1b[>0q\x1b[?u\x1b[16t\x1b[>c${SENTINEL}`,
);

export type InputPart = { bytes: Buffer } & Meaning;

type Meaning =
  | { kind: 'typed' }
  /** Focus, mouse motion and notices: for the program, but no sign that the user is at this viewer. */
  | { kind: 'passive' }
  | { kind: 'sentinel'; traits: Partial<Traits> }
  /** Has `traits` if it answers a part of `TRAITS_PROBE`. */
  | { kind: 'report'; traits?: Partial<Traits> };

/** A clipboard is the longest report. Anything longer that never ends was pasted. */
const MAX_REPORT_BYTES = 1024 * 1024;

// These openings are longer than Alt with `]`, `P` or `_`, which keys send.
const STRING_BODY = /\x1b(?:\]\d+;|P[01>!][$+|]|_G[a-zA-Z]=)[^\x00-\x1f]*/.source;
const CANDIDATE = new RegExp(
  [
    /\x1b\[200~[\s\S]*?(?:\x1b\[201~|$)/.source,
    /\x1b\[M[\s\S]{3}/.source,
    /\x1b\[[<=>?]?[\d;:]*[ -/]*[@-~]/.source,
    `${STRING_BODY}(?:\x07|\x1b\\\\)`,
  ].join('|'),
  'g',
);
const UNFINISHED = new RegExp(`(?:${STRING_BODY}\x1b?|\x1b\\[[?>][\\d;]*\\$?)$`);
const MOUSE_MOTION = 32;
const NO_BUTTON = 3;

/** Tells what the user typed from what the terminal said. `rest` is an unfinished report. */
export function splitInput(bytes: Buffer): { parts: InputPart[]; rest: Buffer } {
  const text = bytes.toString('latin1');
  const parts: InputPart[] = [];
  let taken = 0;
  let matched = 0;
  const take = (end: number, meaning: Meaning) => {
    if (end > taken) parts.push({ ...meaning, bytes: bytes.subarray(taken, end) });
    taken = end;
  };
  for (const match of text.matchAll(CANDIDATE)) {
    matched = match.index + match[0].length;
    const meaning = interpret(match[0].slice(1));
    if (meaning.kind === 'typed') continue;
    take(match.index, { kind: 'typed' });
    take(matched, meaning);
  }
  const unfinished = UNFINISHED.exec(text.slice(matched))?.[0].length ?? 0;
  take(text.length - (unfinished > MAX_REPORT_BYTES ? 0 : unfinished), { kind: 'typed' });
  return { parts, rest: bytes.subarray(taken) };
}

function interpret(sequence: string): Meaning {
  const primaryAttributes = /^\[\?([\d;]*)c$/.exec(sequence)?.[1];
  if (primaryAttributes !== undefined) return { kind: 'sentinel', traits: { primaryAttributes } };
  if (/^\[(?:[IO]|\?997;\dn|48;[\d;:]+t)$/.test(sequence) || isHover(sequence)) return { kind: 'passive' };
  const traits = traitsIn(sequence);
  if (traits) return { kind: 'report', traits };
  // A cursor report is left to count as typed: Shift+F3 sends the same bytes.
  return /^(?:[\]P_]|\[[?>=]|\[[\d;]*(?:[ntx]|\$y)$)/.test(sequence) ? { kind: 'report' } : { kind: 'typed' };
}

function isHover(sequence: string): boolean {
  const button = sequence.startsWith('[M')
    ? sequence.charCodeAt(2) - 32
    : Number(/^\[<(\d+);/.exec(sequence)?.[1]);
  return (button & MOUSE_MOTION) !== 0 && (button & NO_BUTTON) === NO_BUTTON;
}

function traitsIn(sequence: string): Partial<Traits> | undefined {
  const [, address = '', color = ''] = /^\](1[012]|4;\d+);([^\x07\x1b]*)/.exec(sequence) ?? [];
  if (PROBED_COLORS.includes(address)) {
    const normalized = normalizeColor(color.replace(/^rgba(:.*)\/\w+$/, 'rgb$1'));
    return normalized ? { colors: { [address]: normalized } } : {};
  }
  const version = /^P>\|([ -~]{0,200})/.exec(sequence)?.[1];
  if (version !== undefined) return { version };
  const secondaryAttributes = /^\[>([\d;]*)c$/.exec(sequence)?.[1];
  if (secondaryAttributes !== undefined) return { secondaryAttributes };
  const [, height, width] = /^\[6;(\d+);(\d+)t$/.exec(sequence) ?? [];
  if (height) return { cellPixels: { width: Number(width), height: Number(height) } };
  return /^\[\?\d+u$/.test(sequence) ? { kittyKeyboard: true } : undefined;
}
