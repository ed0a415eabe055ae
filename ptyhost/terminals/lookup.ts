import { HoldfastError } from '../protocol/errors';
import type { Terminal } from './terminal';

/** Finds the one terminal that an id, a name or the start of an id stands for. */
export function lookUp(terminals: Map<string, Terminal>, reference: string): Terminal {
  const exact = terminals.get(reference);
  if (exact) return exact;

  const all = [...terminals.values()];
  const named = all.filter(({ record }) => record.name === reference);
  const active = named.filter(({ record }) => record.collection === 'active');
  // A name is used again and again, and then means the terminal that is most alive.
  const matches = [
    active.filter(({ isRunning }) => isRunning),
    active,
    named,
    all.filter(({ id }) => id.startsWith(reference)),
    all.filter((terminal) => terminal.record.collection === 'active' && terminal.info.name === reference),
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
