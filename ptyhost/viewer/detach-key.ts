import { HoldfastError } from '../protocol/errors';

export const DEFAULT_DETACH_KEY = 'ctrl-\\';

const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';
/** Ctrl, also with Caps Lock, Num Lock or both, as the kitty keyboard protocol counts modifiers. */
const KITTY_CTRL = '(?:5|69|133|197)';

/** Finds the detach key in input, however the program has asked for keys to be encoded, but not within a paste. */
export class DetachKey {
  private readonly pattern: RegExp;
  private pasting = false;

  /** Undefined for `none`. */
  static parse(name: string): DetachKey | undefined {
    if (name === 'none') return undefined;
    const [, key] = /^(?:ctrl[-+]|c-|\^)([a-z\\\]^_])$/.exec(name.toLowerCase()) ?? [];
    if (key) return new DetachKey(key.charCodeAt(0));
    throw new HoldfastError(
      'InvalidParams',
      `The detach key ${JSON.stringify(name)} is not known. Use ctrl- with a letter or one of \\ ] ^ _, or none.`,
    );
  }

  private constructor(code: number) {
    const legacy = `\\x${(code & 0x1f).toString(16).padStart(2, '0')}`;
    const kitty = `\x1b\\[${code}(?::\\d*)*;${KITTY_CTRL}(?::1)?u`;
    const modifyOtherKeys = `\x1b\\[27;5;${code}~`;
    this.pattern = new RegExp(`\x1b\\[20[01]~|${legacy}|${kitty}|${modifyOtherKeys}`, 'g');
  }

  /** The index of the key, or -1. */
  findIn(input: Buffer): number {
    for (const { 0: found, index } of input.toString('latin1').matchAll(this.pattern)) {
      if (found === PASTE_START || found === PASTE_END) this.pasting = found === PASTE_START;
      else if (!this.pasting) return index;
    }
    return -1;
  }
}
