import { messageOf } from '../../../ptyhost/protocol/errors';
import type { Result } from '../../../ptyhost/protocol/messages';
import { type HistoryQuery, listHistory } from '../../actions/agents/history';
import type { Machine } from '../../machines';

interface Entry {
  stamp: string;
  isLoading: boolean;
  history?: Result<'history/list'>;
  failure?: string;
}

/** Conversations for the rows that have been expanded. */
export class HistoryCache {
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly onLoaded: () => void) {}

  /** Answers with what it has, and loads anew if `stamp` has changed. */
  get(machine: Machine, query: HistoryQuery, stamp: string): Pick<Entry, 'history' | 'failure'> {
    const key = JSON.stringify([machine.ssh, query]);
    const entry = this.entries.get(key) ?? { stamp: '', isLoading: false };
    this.entries.set(key, entry);
    // A request would start a host, which only the user may do after `holdfast stop`.
    if (entry.stamp !== stamp && !entry.isLoading && machine.mirror.session)
      void this.load(entry, machine, query, stamp);
    return entry;
  }

  /** Conversations also begin outside Holdfast, of which no event tells. */
  expire(): void {
    for (const entry of this.entries.values()) entry.stamp = '';
  }

  private async load(entry: Entry, machine: Machine, query: HistoryQuery, stamp: string): Promise<void> {
    Object.assign(entry, { stamp, isLoading: true, failure: undefined });
    try {
      entry.history = await listHistory(machine, query);
    } catch (error) {
      entry.failure = messageOf(error);
    }
    entry.isLoading = false;
    this.onLoaded();
  }
}
