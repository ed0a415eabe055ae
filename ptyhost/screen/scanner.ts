import { BEL, CR, CSI, ESC, LF, leavesCellsAlone, OSC, parseSequence, type Sequence } from './sequence';

/** Output that ends on a sequence and character boundary. */
export interface Run {
  bytes: Buffer;
  /** How many times it holds CR LF. */
  lines: number;
  /** It only writes on the cursor's line and moves down, so that all it leaves behind is text and a pen. */
  flowing: boolean;
}

export interface Listener {
  run(run: Run, offset: number): void;
  bell(offset: number): void;
  /**
   * Hears every sequence but those that only draw. Returning a function takes the sequence out of
   * output, and the function is called once the output before it has been delivered.
   */
  sequence(sequence: Sequence, bytes: Buffer, offset: number): (() => void) | undefined;
}

export interface ScannerState {
  offset: number;
  /** The bytes of an overlong string that are neither held nor delivered. */
  dropped: number;
}

/** Room for an inline image or a clipboard. A longer string is dropped. */
export const MAX_STRING_BYTES = 4 * 1024 * 1024;
const MAX_CONTROL_BYTES = 1024;

const CAN = 0x18;
const SUB = 0x1a;
const BACKSLASH = 0x5c;
/** UTF-8 spells the C1 controls as this byte, then 0x80 to 0x9f. */
const C1_LEAD = 0xc2;
const C1_ST = 0x9c;
const C1_INTRODUCERS = [0x90, 0x98, 0x9b, 0x9d, 0x9e, 0x9f];
const STRING_INTRODUCERS = [...Buffer.from(']P_X^')];
const UNFINISHED = Number.POSITIVE_INFINITY;

const FLOWS = 1;
const DRAWS = 2;
/** What a CSI with nothing but numbers does, by its final byte. */
const CSI_EFFECTS = new Uint8Array(256);
for (const final of Buffer.from('mKCDGX')) CSI_EFFECTS[final] = FLOWS;
for (const final of Buffer.from('@ABEFHJLMPSTbdfr')) CSI_EFFECTS[final] = DRAWS;

/** 1 for the bytes at which the scanner must stop and look. */
const STOPS = new Uint8Array(256);
for (const byte of [BEL, 0x08, LF, 0x0e, 0x0f, ESC, C1_LEAD]) STOPS[byte] = 1;

/**
 * Cuts a byte stream at the boundaries that xterm's parser sees, and holds back what is unfinished.
 * A sequence that another breaks off is left out, so that taking out a query never leaves one open.
 */
export class Scanner {
  private held: Buffer[];
  private heldLength: number;
  private readonly state: ScannerState;

  constructor(
    private readonly listener: Listener,
    state: ScannerState = { offset: 0, dropped: 0 },
    held: Buffer = Buffer.alloc(0),
  ) {
    this.state = { ...state };
    this.held = held.length > 0 ? [held] : [];
    this.heldLength = held.length;
  }

  get offset(): number {
    return this.state.offset;
  }

  get settled(): number {
    return this.state.offset - this.state.dropped - this.heldLength;
  }

  save(): { state: ScannerState; held: Buffer } {
    return { state: { ...this.state }, held: Buffer.concat(this.held) };
  }

  /** `chunk` must not be empty. */
  write(chunk: Buffer): void {
    this.state.offset += chunk.length;
    const stillOpen = this.continuesString(chunk);
    this.held.push(chunk);
    this.heldLength += chunk.length;
    if (!stillOpen) {
      const bytes = this.held.length === 1 ? chunk : Buffer.concat(this.held);
      const end = this.scan(bytes, this.state.offset - bytes.length);
      this.heldLength = bytes.length - end;
      this.held = this.heldLength > 0 ? [Buffer.from(bytes.subarray(end))] : [];
    }
    if (this.heldLength > MAX_STRING_BYTES) this.dropHeldString();
  }

  /** Spares a long string from being scanned again with each chunk. */
  private continuesString(chunk: Buffer): boolean {
    const [first, introducer = 0] = this.held[0] ?? [];
    const last = this.held.at(-1)?.at(-1);
    if (first !== ESC || !STRING_INTRODUCERS.includes(introducer) || last === ESC || last === C1_LEAD)
      return false;
    return stringEnd(chunk, 0, introducer) === UNFINISHED;
  }

  /** Keeps the introducer, and the last byte since it may start the terminator. */
  private dropHeldString(): void {
    const kept = Buffer.from([ESC, this.held[0]?.[1] ?? 0, this.held.at(-1)?.at(-1) ?? 0]);
    this.state.dropped += this.heldLength - kept.length;
    this.held = [kept];
    this.heldLength = kept.length;
  }

  /** Returns where the unfinished rest begins. */
  private scan(bytes: Buffer, base: number): number {
    const length = bytes.length - unfinishedCharacter(bytes);
    let start = 0;
    let lines = 0;
    let flowing = true;
    let at = 0;
    while (at < length) {
      while (at < length && STOPS[bytes[at] as number] === 0) at++;
      if (at === length) break;
      const byte = bytes[at];
      let end = at + 1;
      let leftOut = false;
      let reply: (() => void) | undefined;
      if (byte === LF) {
        if (at > start && bytes[at - 1] === CR) lines++;
      } else if (byte === ESC) {
        if (end < length && bytes[end] === CSI) {
          end++;
          while (end < length && (bytes[end] as number) >= 0x30 && (bytes[end] as number) <= 0x3b) end++;
          const effect = end < length && end - at < MAX_CONTROL_BYTES ? CSI_EFFECTS[bytes[end] as number] : 0;
          if (effect) {
            if (effect === DRAWS) flowing = false;
            at = end + 1;
            continue;
          }
        }
        const found = sequenceEnd(bytes, at);
        if (found === UNFINISHED) break;
        end = Math.abs(found);
        leftOut = found < 0 || end - at > MAX_STRING_BYTES || this.state.dropped > 0;
        this.state.dropped = 0;
        if (!leftOut && bytes[end - 1] !== CAN && bytes[end - 1] !== SUB) {
          const whole = bytes.subarray(at, end);
          const sequence = parseSequence(whole);
          reply = this.listener.sequence(sequence, whole, base + at);
          flowing &&= reply !== undefined || leavesCellsAlone(sequence);
        } else {
          flowing = false;
        }
      } else if (byte === BEL) {
        this.listener.bell(base + at);
      } else if (byte !== C1_LEAD) {
        flowing = false;
      } else if (isC1(bytes[end])) {
        leftOut = C1_INTRODUCERS.includes(bytes[end++] as number);
        flowing = false;
      }
      if (leftOut || reply) {
        if (at > start) this.listener.run({ bytes: bytes.subarray(start, at), lines, flowing }, base + start);
        reply?.();
        start = end;
        lines = 0;
        flowing = true;
      }
      at = end;
    }
    if (at > start) this.listener.run({ bytes: bytes.subarray(start, at), lines, flowing }, base + start);
    return at;
  }
}

function isC1(byte: number | undefined): boolean {
  return byte !== undefined && byte >= 0x80 && byte < 0xa0;
}

/** How many bytes at the end are the start of a UTF-8 character. */
function unfinishedCharacter(bytes: Buffer): number {
  for (let count = 1; count <= 3; count++) {
    const byte = bytes[bytes.length - count] ?? 0;
    if (byte < 0x80 || byte >= 0xf8) break;
    if (byte >= 0xc0) return count < Math.clz32(~byte << 24) ? count : 0;
  }
  return 0;
}

/** The index after the sequence at `start`, negated if it is broken off there, or `UNFINISHED`. */
function sequenceEnd(bytes: Buffer, start: number): number {
  let firstFinal = 0x30;
  let introduced = false;
  for (let at = start + 1; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (byte === CAN || byte === SUB) return at + 1;
    if (byte === ESC || byte >= 0x80 || at - start >= MAX_CONTROL_BYTES) return -at;
    if (!introduced) {
      // A stray ESC before a control must not swallow the text that follows.
      if (byte < 0x20 || byte === 0x7f) return -at;
      if (STRING_INTRODUCERS.includes(byte)) return stringEnd(bytes, at + 1, byte);
      introduced = true;
      if (byte === CSI) {
        firstFinal = 0x40;
        continue;
      }
    }
    if (byte >= firstFinal && byte < 0x7f) return at + 1;
  }
  return UNFINISHED;
}

function stringEnd(bytes: Buffer, from: number, introducer: number): number {
  for (let at = from; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (byte > ESC && byte !== C1_LEAD) continue;
    if (byte === CAN || byte === SUB || (byte === BEL && introducer === OSC)) return at + 1;
    const next = bytes[at + 1];
    if (byte === ESC && next !== undefined) return next === BACKSLASH ? at + 2 : -at;
    if (byte === C1_LEAD && isC1(next)) return next === C1_ST ? at + 2 : -at;
  }
  return UNFINISHED;
}
