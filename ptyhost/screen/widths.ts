import type { Core } from './xterm';

const SOFT_HYPHEN = 0xad;

/** Measures stretches of characters that each take one or two cells of their own. */
export class Ruler {
  /** Of the last stretch. */
  cells = 0;

  constructor(private readonly core: Core) {}

  /** Returns where the stretch ends: at a control, a combining character or anything invalid. */
  measure(bytes: Buffer, start: number): number {
    let cells = 0;
    let at = start;
    while (at < bytes.length) {
      const byte = bytes[at] as number;
      if (byte >= 0x20 && byte < 0x7f) {
        cells++;
        at++;
        continue;
      }
      const code = decode(bytes, at);
      const width = code < 0xa0 || code === SOFT_HYPHEN ? 0 : this.core.unicodeService.wcwidth(code);
      if (width === 0) break;
      cells += width;
      at += encodedLength(code);
    }
    this.cells = cells;
    return at;
  }
}

function encodedLength(code: number): number {
  return code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

/** The code point of the multi-byte character at `at`, or 0 if xterm would not take it for one. */
function decode(bytes: Buffer, at: number): number {
  const lead = bytes[at] as number;
  const length = Math.clz32(~lead << 24);
  if (length < 2 || length > 4) return 0;
  let code = lead & (0x7f >> length);
  for (let index = 1; index < length; index++) {
    const byte = bytes[at + index] ?? 0;
    if ((byte & 0xc0) !== 0x80) return 0;
    code = (code << 6) | (byte & 0x3f);
  }
  const isSurrogate = code >= 0xd800 && code <= 0xdfff;
  return length !== encodedLength(code) || code > 0x10ffff || isSurrogate || code === 0xfeff ? 0 : code;
}
