/** About the longest pause within a typed sentence. */
const TYPING_MS = 500;
/** Meanwhile another terminal prints 4 MB a second at most, which is more than VS Code's own terminal takes. */
export const SHARE = { bytes: 32 * 1024, everyMs: 8 };

/** Slows floods while a person types in another terminal. At full speed, each echo would queue behind them. */
export class RightOfWay {
  private typist: { pty: string; until: number } | undefined;

  typedIn(pty: string): void {
    this.typist = { pty, until: performance.now() + TYPING_MS };
  }

  mustYield(pty: string): boolean {
    const { typist } = this;
    return typist !== undefined && typist.pty !== pty && performance.now() < typist.until;
  }
}
