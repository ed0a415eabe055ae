// A stored screen is text, line ends and SGR sequences.
import { maskParts } from './masking';

const SGR = /\x1b\[[\d;:]*m/g;
const BETWEEN_SGR = new RegExp(`(${SGR.source})`);
const SGR_OR_TEXT = new RegExp(`${SGR.source}|[^\\x1b]+`, 'g');
const KEPT_OR_CONTROL = new RegExp(`(${SGR.source}|\\r\\n)|\\p{Cc}`, 'gu');

export const withoutOtherControls = (text: string) => text.replace(KEPT_OR_CONTROL, '$1');

/** A change of colour may fall in the middle of a credential. */
export function maskColored(text: string): string {
  const pieces = text.split(BETWEEN_SGR);
  const masked = maskParts(
    pieces.filter((_, index) => index % 2 === 0),
    '',
  );
  return pieces.map((piece, index) => (index % 2 === 0 ? masked[index / 2] : piece)).join('');
}

const plainLength = (text: string) => text.replace(SGR, '').length;

/** The end of `context` that shows the same characters as `tail`, masked in view of all of it. */
export function maskTail(context: string, tail: string): string {
  let excess = plainLength(context) - plainLength(tail);
  let pen = '';
  const kept = maskColored(context).replace(SGR_OR_TEXT, (piece) => {
    if (excess <= 0) return piece;
    if (piece.startsWith('\x1b')) {
      pen = /^\x1b\[0?[;m]/.test(piece) ? piece : pen + piece;
      return '';
    }
    excess -= piece.length;
    return excess < 0 ? piece.slice(excess) : '';
  });
  return pen + kept;
}
