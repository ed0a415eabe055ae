import type { Size } from '../protocol/terminal';
import { renditionOf } from './pen';
import { colorSlots, type Sequence, ST } from './sequence';
import { activeKitty, isModeSet, type Settings } from './settings';
import { defaultPaletteColor, isDark, type Traits } from './traits';
import { Background, type Core } from './xterm';

export interface Knowledge {
  size: Size;
  settings: Settings;
  traits: Traits;
  /** Brings the emulator up to date, so it is called only for what nothing else knows. */
  core(): Core;
}

/** An empty answer is the right one for a feature that the terminal lacks. */
type Answer = (known: Knowledge) => string;

/** The private modes that VS Code has, apart from those in `EMULATED_MODES`. */
const KNOWN_MODES = [1, 9, 12, 25, 47, 66, 1000, 1002, 1003, 1004, 1006, 1016, 1047, 1049, 2004, 2026, 2031];
const EMULATED_MODES: Record<string, (core: Core) => boolean> = {
  4: (core) => core.coreService.modes.insertMode,
  20: (core) => core.optionsService.rawOptions.convertEol,
  '?6': (core) => core.coreService.decPrivateModes.origin,
  '?7': (core) => core.coreService.decPrivateModes.wraparound,
  '?45': (core) => core.coreService.decPrivateModes.reverseWraparound,
};
/** DECRPM's values for modes that cannot be changed: 3 is on, and 4 is off. */
const FIXED_MODES: Record<string, number> = {
  2: 4,
  12: 3,
  '?8': 3,
  '?67': 4,
  '?1005': 4,
  '?1015': 4,
  '?1048': 1,
};

/** How to answer a query, `'ask'` if only a real terminal can, and nothing if it is no query. */
export function recognize(sequence: Sequence): Answer | 'ask' | undefined {
  switch (sequence.kind) {
    case 'csi':
      return recognizeCsi(sequence.name, sequence.params);
    case 'osc':
      return recognizeOsc(sequence.code, sequence.data, sequence.terminator);
    case 'dcs':
      if (sequence.data.startsWith('$q')) return (known) => statusString(known, sequence.data.slice(2));
      return /^\+[qQ]/.test(sequence.data) ? 'ask' : undefined;
    case 'apc':
      return /^G(?:[^;]*,)?a=q/.test(sequence.data) ? 'ask' : undefined;
    case 'esc':
      return undefined;
  }
}

function recognizeCsi(name: string, [first = 0, second = 0]: number[]): Answer | 'ask' | undefined {
  switch (name) {
    case '$p':
    case '?$p': {
      const mode = name.slice(0, -2) + first;
      return (known) => `\x1b[${mode};${modeStatus(known, mode, first)}$y`;
    }
    case '?u':
      return ({ traits, settings }) => (traits.kittyKeyboard ? `\x1b[?${activeKitty(settings).flags}u` : '');
    case '?m':
      return ({ settings }) => `\x1b[>${first};${settings.modifiers[first] ?? 0}m`;
    case '?S':
      return second === 1 || second === 4 ? 'ask' : undefined;
  }
  const answer = ANSWERS[`${name} ${first}`];
  if (answer) return answer;
  const reportsOnWindow = name === 't' && [11, 13, 15, 19, 20, 21].includes(first);
  return reportsOnWindow || ['?n', '=c', 'x', '$w', '$u', '*y', '"v'].includes(name) ? 'ask' : undefined;
}

/** By name and first parameter. */
const ANSWERS: Record<string, Answer> = {
  'c 0': ({ traits }) => `\x1b[?${traits.primaryAttributes}c`,
  '>c 0': ({ traits }) => `\x1b[>${traits.secondaryAttributes}c`,
  '>q 0': ({ traits }) => (traits.version ? `\x1bP>|${traits.version}${ST}` : ''),
  'n 5': () => '\x1b[0n',
  'n 6': (known) => `\x1b[${cursor(known.core())}R`,
  '?n 6': (known) => `\x1b[?${cursor(known.core())}R`,
  '?n 996': (known) => `\x1b[?997;${isDark(color(known, '11')) ? 1 : 2}n`,
  't 14': ({ size, traits: { cellPixels } }) =>
    `\x1b[4;${size.rows * cellPixels.height};${size.columns * cellPixels.width}t`,
  't 16': ({ traits: { cellPixels } }) => `\x1b[6;${cellPixels.height};${cellPixels.width}t`,
  't 18': ({ size }) => `\x1b[8;${size.rows};${size.columns}t`,
};

function cursor(core: Core): string {
  const { x, y, scrollTop } = core.buffers.active;
  return `${y + 1 - (core.coreService.decPrivateModes.origin ? scrollTop : 0)};${Math.min(x + 1, core.cols)}`;
}

function modeStatus(known: Knowledge, mode: string, number: number): number {
  const emulated = EMULATED_MODES[mode];
  if (emulated) return emulated(known.core()) ? 1 : 2;
  if (mode.startsWith('?') && KNOWN_MODES.includes(number)) return isModeSet(known.settings, number) ? 1 : 2;
  return FIXED_MODES[mode] ?? 0;
}

const STATUS_STRINGS = new Map<string, Answer>([
  ['m', (known) => renditionOf(known.core()._inputHandler._curAttrData)],
  [
    'r',
    (known) => `${known.core().buffers.active.scrollTop + 1};${known.core().buffers.active.scrollBottom + 1}`,
  ],
  [' q', ({ settings }) => `${settings.cursorStyle || 2}`],
  ['"q', (known) => (known.core()._inputHandler._curAttrData.bg & Background.PROTECTED ? '1' : '0')],
  ['"p', () => '61;1'],
]);

function statusString(known: Knowledge, name: string): string {
  const value = STATUS_STRINGS.get(name)?.(known);
  return value ? `\x1bP1$r${value}${name}${ST}` : `\x1bP0$r${ST}`;
}

function recognizeOsc(code: number, data: string, terminator: string): Answer | 'ask' | undefined {
  const asked = colorSlots(code, data).filter(([, value]) => value === '?');
  if (asked.length > 0) {
    return (known) =>
      asked.map(([address]) => `\x1b]${address};${color(known, address)}${terminator}`).join('');
  }
  if (code === 7501 && data === '?') return () => `\x1b]7501;?${terminator}`;
  const asks =
    /^(?:(?:[45]|1[3-9]|5[02]);(?:.*;)?\?$|21;.*=\?|22;\?|99;[^;]*p=(?:\?|alive)|1337;(?:Report|Capabilities))/;
  return asks.test(`${code};${data}`) ? 'ask' : undefined;
}

function color({ settings, traits }: Knowledge, address: string): string {
  return settings.colors[address] ?? traits.colors[address] ?? defaultPaletteColor(Number(address.slice(2)));
}
