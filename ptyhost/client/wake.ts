import type { Params, Result } from '../protocol/messages';
import type { TerminalInfo } from '../protocol/terminal';
import { userShell } from '../system/shell';
import { ownEnvironment, withKeeper } from './create';
import type { Link } from './link';

export type WakeOptions = Partial<Omit<Params<'terminal/wake'>, 'terminal' | 'context'>>;

export function ownShell(): Pick<Params<'terminal/wake'>, 'environment' | 'shell'> {
  return { environment: ownEnvironment(), shell: { file: userShell(process.env), args: [] } };
}

/** No environment is stored, so a terminal wakes with its waker's. */
export function asCaller<Options extends object>(options: Options, context: string) {
  return { ...ownShell(), ...options, context };
}

export function wakeTerminal(link: Link, terminal: string, options: WakeOptions = {}): Promise<TerminalInfo> {
  return withKeeper(link, (context) =>
    link.request('terminal/wake', { ...asCaller(options, context), terminal }),
  );
}

export function restoreTerminals(
  link: Link,
  name: string | undefined,
  options: WakeOptions = {},
): Promise<Result<'saves/restore'>> {
  return withKeeper(link, (context) =>
    link.request('saves/restore', { ...asCaller(options, context), name }),
  );
}
