/** An agent takes a core for a second or two as it starts. */
const AT_A_TIME = 3;
const MAX_START_MS = 2000;

/** Lets agents start a few at a time. */
export class Pace {
  private readonly starting = new Map<string, NodeJS.Timeout>();
  private readonly waiting: (() => void)[] = [];

  async turnOf(terminal: string): Promise<void> {
    while (this.starting.size >= AT_A_TIME) await new Promise<void>((resolve) => this.waiting.push(resolve));
    clearTimeout(this.starting.get(terminal));
    this.starting.set(
      terminal,
      setTimeout(() => this.started(terminal), MAX_START_MS),
    );
  }

  started(terminal: string): void {
    clearTimeout(this.starting.get(terminal));
    if (this.starting.delete(terminal)) this.waiting.shift()?.();
  }
}
