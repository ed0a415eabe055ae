/** A whole escape sequence, taken apart. */
export type Sequence =
  /** `name` is what is left without the parameters, such as `?h` or `$p`. A missing parameter is 0. */
  | { kind: 'csi'; name: string; params: number[] }
  | { kind: 'osc'; code: number; data: string; terminator: string }
  | { kind: 'esc' | 'dcs' | 'apc'; data: string };

export const BEL = 0x07;
export const LF = 0x0a;
export const CR = 0x0d;
export const ESC = 0x1b;
export const SPACE = 0x20;
/** The bytes that follow ESC in a control sequence and in an operating system command. */
export const CSI = 0x5b;
export const OSC = 0x5d;
export const ST = '\x1b\\';

/** xterm.js reads no more parameters than this, and no larger ones. */
const MAX_PARAMS = 32;
const MAX_PARAM = 0x7fffffff;
/** Longer payloads are images and clipboards, of which only the start says anything to the screen. */
const MAX_DECODED_BYTES = 16 * 1024;

export function parseSequence(bytes: Buffer): Sequence {
  const introducer = String.fromCharCode(bytes[1] ?? 0);
  if (introducer === '[') {
    const body = bytes.toString('latin1', 2).replace(/[\x00-\x1f\x7f]/g, '');
    const [, prefix = '', params = '', suffix = ''] = /^([<=>?]?)([\d;:]*)(.*)$/.exec(body) ?? [];
    const numbers = params
      .split(';', MAX_PARAMS)
      .map((param) => Math.min(Number.parseInt(param, 10) || 0, MAX_PARAM));
    return { kind: 'csi', name: prefix + suffix, params: numbers };
  }
  if (!']P_'.includes(introducer)) return { kind: 'esc', data: bytes.toString('latin1', 1, 4) };
  const terminator = bytes.at(-1) === BEL ? '\x07' : ST;
  const data = bytes.toString('utf8', 2, Math.min(bytes.length - terminator.length, MAX_DECODED_BYTES));
  if (introducer !== ']') return { kind: introducer === 'P' ? 'dcs' : 'apc', data };
  const [, code = -1, payload = ''] = /^(\d+)(?:;(.*))?$/s.exec(data.replace(/[\x00-\x1f]/g, '')) ?? [];
  return { kind: 'osc', code: Number(code), data: payload, terminator };
}

/** The index after the SGR sequence whose ESC is at `start`, or -1 if it is another sequence. */
export function renditionEnd(bytes: Buffer, start: number): number {
  let end = start + 2;
  while ((bytes[end] ?? 0) >= 0x30 && (bytes[end] ?? 0) <= 0x3b) end++;
  return bytes[start + 1] === CSI && bytes[end] === 0x6d ? end + 1 : -1;
}

/** Titles, notices, cursor hiding and the `ESC ( B` of `tput sgr0`, all of which logs are full of. */
export function leavesCellsAlone(sequence: Sequence): boolean {
  if (sequence.kind === 'osc') return ![8, 133, 633].includes(sequence.code);
  if (sequence.kind !== 'csi') return sequence.kind === 'esc' && sequence.data === '(B';
  return /^\?[hl]$/.test(sequence.name) && sequence.params.every((mode) => mode === 25 || mode === 2026);
}

export function osc(code: number | string, data: string): string {
  return `\x1b]${code};${data}${ST}`;
}

/** Rows and columns count from 0. */
export function moveTo(column: number, row: number): string {
  return `\x1b[${row + 1};${column + 1}H`;
}

/** Pairs each value in an OSC 4, 10, 11 or 12 with the address of its colour. */
export function colorSlots(code: number, data: string): [address: string, value: string][] {
  if (code >= 10 && code <= 12)
    return data.split(';', 13 - code).map((value, index) => [`${code + index}`, value]);
  if (code !== 4) return [];
  return [...data.matchAll(/(\d+);([^;]*)/g)]
    .filter(([, index]) => Number(index) < 256)
    .map(([, index, value = '']) => [`4;${Number(index)}`, value]);
}
