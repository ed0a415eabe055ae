/** A viewer further behind than this is skipped ahead: a repaint of the whole scrollback costs no more. */
const MAX_RECENT_BYTES = 1024 * 1024;
/** What a piece costs in memory, however few bytes it holds. */
const PIECE_BYTES = 256;

export interface Piece {
  offset: number;
  bytes: Buffer;
}

/** The latest output, by offset, less the queries. One copy serves every viewer, so none has a queue. */
export class RecentOutput {
  private pieces: Piece[] = [];
  private weight = 0;
  private start = 0;

  add(piece: Piece): void {
    this.pieces.push(piece);
    this.weight += piece.bytes.length + PIECE_BYTES;
    while (this.weight > MAX_RECENT_BYTES) {
      const { offset, bytes } = this.pieces.shift() as Piece;
      this.weight -= bytes.length + PIECE_BYTES;
      this.start = offset + bytes.length;
    }
  }

  /** Output before `offset` can no longer be resumed. */
  restartAt(offset: number): void {
    this.pieces = [];
    this.weight = 0;
    this.start = offset;
  }

  /** Frees the memory. A viewer that has had all of it goes on. */
  forget(): void {
    const last = this.pieces.at(-1);
    if (last) this.restartAt(last.offset + last.bytes.length);
  }

  covers(offset: number): boolean {
    return offset >= this.start;
  }

  /** Whole pieces, so that the viewer always stops between escape sequences; about `maxBytes` of them. */
  read(from: number, maxBytes: number): { bytes: Buffer; end: number } | undefined {
    const first = this.pieces.findLastIndex(({ offset, bytes }) => offset + bytes.length <= from) + 1;
    const taken: Buffer[] = [];
    let end = from;
    for (let index = first; index < this.pieces.length && end - from < maxBytes; index++) {
      const { offset, bytes } = this.pieces[index] as Piece;
      taken.push(bytes.subarray(Math.max(0, from - offset)));
      end = offset + bytes.length;
    }
    const [only] = taken;
    return only && { bytes: taken.length === 1 ? only : Buffer.concat(taken), end };
  }
}
