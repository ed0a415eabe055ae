import { previewOf } from './last-screen';
import type { Registry } from './registry';
import { inBackground } from './running/chores';
import type { Terminal } from './terminal';
import type { Emit } from './viewing/viewer';

/** A change after a quiet spell shows at once. A screen that keeps changing shows at the slower pace. */
const FIRST_MS = 80;
const PACE_MS = 700;

/** Sends one client the screens that it has in view. With none in view, it costs nothing. */
export class Previews {
  private watched = new Set<string>();
  private readonly changed = new Set<string>();
  private readonly sent = new Map<string, string>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly registry: Registry,
    private readonly emit: Emit,
  ) {}

  watch(ids: string[]): void {
    const added = ids.filter((id) => !this.watched.has(id));
    this.watched = new Set(ids);
    for (const id of this.sent.keys()) if (!this.watched.has(id)) this.sent.delete(id);
    this.registry.events.off('printed', this.onChange).off('changed', this.onChange);
    if (ids.length > 0) this.registry.events.on('printed', this.onChange).on('changed', this.onChange);
    for (const id of added) inBackground(() => this.send(id));
  }

  private readonly onChange = ({ id }: Terminal) => {
    if (!this.watched.has(id)) return;
    this.changed.add(id);
    this.timer ??= setTimeout(() => this.flush(), FIRST_MS);
  };

  private flush(): void {
    this.timer = this.changed.size > 0 ? setTimeout(() => this.flush(), PACE_MS) : undefined;
    for (const id of this.changed) inBackground(() => this.send(id));
    this.changed.clear();
  }

  private send(id: string): true {
    const terminal = this.watched.has(id) && this.registry.get(id);
    if (!terminal) return true;
    const text = previewOf(terminal);
    if (text !== this.sent.get(id))
      this.emit('preview/screen', { id, text, columns: terminal.info.size.columns });
    this.sent.set(id, text);
    return true;
  }
}
