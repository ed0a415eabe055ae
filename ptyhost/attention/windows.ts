import type { Params } from '../protocol/messages';
import type { Emit } from '../terminals/viewing/viewer';

export type Presence = Params<'attention/presence'>;

/** The editor windows that are connected, in the order in which they last had the focus. */
export class Windows {
  private readonly presences = new Map<Emit, Presence>();

  get all(): Emit[] {
    return [...this.presences.keys()];
  }

  get focused(): Emit | undefined {
    return this.last(({ focused }) => focused);
  }

  /** The terminals that the user has in front of them. */
  get watched(): string[] {
    return [...this.presences.values()].flatMap(({ focused, showing }) => (focused ? showing : []));
  }

  set(window: Emit, presence: Presence): void {
    if (presence.focused) this.presences.delete(window);
    this.presences.set(window, presence);
  }

  remove(window: Emit): void {
    this.presences.delete(window);
  }

  /** The workspace's own window, or else the one that was used last. */
  bestFor(workspace: string | null): Emit | undefined {
    return this.last((presence) => presence.workspace === workspace) ?? this.last(() => true);
  }

  private last(matches: (presence: Presence) => boolean): Emit | undefined {
    return [...this.presences].findLast(([, presence]) => matches(presence))?.[0];
  }
}
