import { HoldfastError } from '../protocol/errors';
import type { Collection } from '../protocol/terminal';
import type { Terminal } from './terminal';

/** Finds the one terminal that an id, a name or the start of an id stands for. */
export function lookUp(
  terminals: Map<string, Terminal>,
  reference: string,
  prefer: Collection = 'active',
): Terminal {
  const exact = terminals.get(reference);
  if (exact) return exact;

  const all = [...terminals.values()];
  const named = all.filter(({ record }) => record.name === reference);
  const preferred = named.filter(({ record }) => record.collection === prefer);
  // A name is used again and again, and then means the terminal that is most alive.
  const matches = [
    preferred.filter(({ isRunning }) => isRunning),
    preferred,
    named,
    all.filter(({ id }) => id.startsWith(reference)),
    all.filter((terminal) => terminal.record.collection === prefer && terminal.name === reference),
  ].find((candidates) => candidates.length > 0);

  const [match, other] = matches ?? [];
  const quoted = JSON.stringify(reference);
  if (!matches || !match) {
    throw new HoldfastError(
      'UnknownTerminal',
      `No terminal has the id or name ${quoted}. See holdfast ls --all.`,
    );
  }
  if (other) {
    const ids = matches.slice(0, 5).map(({ id }) => id);
    throw new HoldfastError(
      'AmbiguousTerminal',
      `${quoted} matches ${matches.length} terminals (${ids.join(', ')}). Give a whole id.`,
    );
  }
  return match;
}
