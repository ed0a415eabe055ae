import { colorSlots, osc, type Sequence } from './sequence';
import { normalizeColor } from './traits';

interface KittyKeyboard {
  flags: number;
  stack: number[];
}

/**
 * What a program has set that does not change how cells are drawn. It is followed as output comes,
 * so reading it never wakes the emulator, and it holds modes that only other terminals have.
 */
export interface Settings {
  alternate: boolean;
  /** The private modes that the program has set or reset. */
  modes: Record<number, boolean>;
  /** The one mode that chooses which mouse events are sent, and the one that chooses SGR reports; or 0. */
  mouseEvents: number;
  mouseReports: number;
  cursorStyle: number;
  /** XTMODKEYS values by resource. Resource 4 is modifyOtherKeys. */
  modifiers: Record<number, number>;
  kitty: { main: KittyKeyboard; alternate: KittyKeyboard };
  title: string;
  titleStack: string[];
  /** As in `Traits`. */
  colors: Record<string, string>;
  /** The last OSC for each thing that the shell says about itself, such as its folder. */
  properties: Record<string, string>;
}

const CURSOR_VISIBLE = 25;
const KEYPAD = 66;
const FOCUS = 1004;
const SYNCHRONIZED = 2026;
const MOUSE_EVENTS = [9, 1000, 1002, 1003];
const MOUSE_REPORTS = [1006, 1016];
const ALTERNATE = [47, 1047, 1049];
/** Off unless a program asks, in every terminal. */
const INPUT_MODES = [1, KEYPAD, FOCUS, 1005, 1015, 2004, 2031, 2048];
const SOFT_RESET_MODES = [1, CURSOR_VISIBLE, KEYPAD, FOCUS, 2004, SYNCHRONIZED, 2031, 9001];
/** Others are not replayed, since some resize or erase. */
const KEPT_MODES = new Set([
  ...INPUT_MODES,
  ...SOFT_RESET_MODES,
  ...[5, 8, 12, 67, 80, 1007, 1034, 1035, 1036, 1039, 1042, 1070, 2027, 7727, 8452],
]);
/** The depths of xterm.js. */
const MAX_KITTY_STACK = 16;
const MAX_TITLE_STACK = 10;
const MAX_TITLE_LENGTH = 1024;
const MAX_MODIFIER_RESOURCE = 7;
const MAX_PROPERTIES = 32;

export function initialSettings(): Settings {
  return { ...hardReset(), title: '', titleStack: [], colors: {}, properties: {} };
}

function hardReset() {
  return { ...softReset(), alternate: false, modes: {}, mouseEvents: 0, mouseReports: 0, modifiers: {} };
}

function softReset() {
  return { cursorStyle: 0, kitty: { main: { flags: 0, stack: [] }, alternate: { flags: 0, stack: [] } } };
}

export function activeKitty(settings: Settings): KittyKeyboard {
  return settings.alternate ? settings.kitty.alternate : settings.kitty.main;
}

export function isModeSet(settings: Settings, mode: number): boolean {
  if (ALTERNATE.includes(mode)) return settings.alternate;
  return settings.modes[mode] ?? [CURSOR_VISIBLE, settings.mouseEvents, settings.mouseReports].includes(mode);
}

export function follow(settings: Settings, sequence: Sequence): void {
  if (sequence.kind === 'csi') followCsi(settings, sequence.name, sequence.params);
  else if (sequence.kind === 'osc') followOsc(settings, sequence.code, sequence.data);
  else if (sequence.kind !== 'esc') return;
  else if (sequence.data === 'c') Object.assign(settings, hardReset());
  else if (sequence.data === '=' || sequence.data === '>') settings.modes[KEYPAD] = sequence.data === '=';
}

function followCsi(settings: Settings, name: string, params: number[]): void {
  const [first = 0, second] = params;
  const kitty = activeKitty(settings);
  switch (name) {
    case '?h':
    case '?l':
      for (const mode of params) setMode(settings, mode, name === '?h');
      break;
    case '!p':
      Object.assign(settings, softReset());
      for (const mode of SOFT_RESET_MODES) delete settings.modes[mode];
      break;
    case ' q':
      if (first <= 6) settings.cursorStyle = first;
      break;
    case '>m':
    case '>n':
      if (second !== undefined && first <= MAX_MODIFIER_RESOURCE) settings.modifiers[first] = second;
      else if (first === 0) settings.modifiers = {};
      else delete settings.modifiers[first];
      break;
    case '>u':
      kitty.stack = [...kitty.stack, kitty.flags].slice(-MAX_KITTY_STACK);
      kitty.flags = first;
      break;
    case '<u': {
      const [flags = 0] = kitty.stack.splice(-Math.max(first, 1));
      kitty.flags = kitty.stack.length > 0 ? flags : 0;
      break;
    }
    case '=u':
      kitty.flags = [first, first, kitty.flags | first, kitty.flags & ~first][second ?? 1] ?? kitty.flags;
      break;
    case 't':
      if (second === 1) break;
      if (first === 22)
        settings.titleStack = [...settings.titleStack, settings.title].slice(-MAX_TITLE_STACK);
      if (first === 23) settings.title = settings.titleStack.pop() ?? settings.title;
  }
}

function setMode(settings: Settings, mode: number, on: boolean): void {
  if (ALTERNATE.includes(mode)) settings.alternate = on;
  else if (MOUSE_EVENTS.includes(mode)) settings.mouseEvents = on ? mode : 0;
  else if (MOUSE_REPORTS.includes(mode)) settings.mouseReports = on ? mode : 0;
  else if (KEPT_MODES.has(mode)) settings.modes[mode] = on;
}

function followOsc(settings: Settings, code: number, data: string): void {
  const { colors, properties } = settings;
  for (const [address, value] of colorSlots(code, data)) {
    const color = normalizeColor(value);
    if (color) colors[address] = color;
  }
  if (code === 0 || code === 2) settings.title = data.slice(0, MAX_TITLE_LENGTH);
  if (code >= 110 && code <= 112) delete colors[code - 100];
  if (code === 104) {
    const addresses = data ? data.split(';').map((index) => `4;${index}`) : Object.keys(colors);
    for (const address of addresses) if (address.startsWith('4;')) delete colors[address];
  }
  const property = /^(?:7;|633;P;\w+=|1337;CurrentDir=)/.exec(`${code};${data}`)?.[0];
  if (property && (property in properties || Object.keys(properties).length < MAX_PROPERTIES)) {
    properties[property] = osc(code, data);
  }
}

/** For a terminal that was just reset, and is on its main screen. */
export function paintKittyStacks({ kitty }: Settings): string {
  const paint = ({ flags, stack }: KittyKeyboard) =>
    [...stack, flags]
      .map((value, depth) => (depth > 0 ? `\x1b[>${value}u` : value ? `\x1b[=${value}u` : ''))
      .join('');
  const alternate = paint(kitty.alternate);
  return paint(kitty.main) + (alternate && `\x1b[?47h${alternate}\x1b[?47l`);
}

export function paintTitleStack({ titleStack }: Settings): string {
  return titleStack.map((title) => `${osc(2, title)}\x1b[22;2t`).join('');
}

export function paintColors({ colors }: Settings): string {
  return Object.entries(colors)
    .map(([address, color]) => osc(address, color))
    .join('');
}

/** For a terminal that was just reset. */
export function paintModes(settings: Settings, leftOut: number[] = []): string {
  const { mouseEvents, mouseReports, cursorStyle } = settings;
  const modes = Object.entries(settings.modes).filter(([mode]) => !leftOut.includes(Number(mode)));
  return [
    ...modes.map(([mode, on]) =>
      Number(mode) === KEYPAD ? `\x1b${on ? '=' : '>'}` : `\x1b[?${mode}${on ? 'h' : 'l'}`,
    ),
    ...[mouseEvents, mouseReports].filter(Boolean).map((mode) => `\x1b[?${mode}h`),
    ...Object.entries(settings.modifiers).map(([resource, value]) => `\x1b[>${resource};${value}m`),
    cursorStyle ? `\x1b[${cursorStyle} q` : '',
  ].join('');
}

/**
 * For a terminal in any state. Turning focus reports on makes a terminal send one, so what is
 * painted over and over leaves that mode as it is.
 */
export function repaintModes(settings: Settings, options: { focus: boolean }): string {
  const leftOut = options.focus ? [SYNCHRONIZED] : [SYNCHRONIZED, FOCUS, 2048];
  const off = [...INPUT_MODES, ...MOUSE_EVENTS, ...MOUSE_REPORTS].filter((mode) => !leftOut.includes(mode));
  const reset = `\x1b[?${off.join(';')}l\x1b[?25h\x1b[0 q\x1b[>4m`;
  return `${reset}${paintModes(settings, leftOut)}\x1b[=${activeKitty(settings).flags}u`;
}
