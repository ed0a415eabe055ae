// Users' regular expressions, which must not be able to hang the host.
import { createContext, Script } from 'node:vm';
import { HoldfastError, messageOf } from '../protocol/errors';
import { hasCode } from '../system/files';

/** A sane pattern needs a thousandth of this. The rest is room for a loaded machine. */
const MATCH_LIMIT_MS = 500;

const call = new Script('work()');
let context: { work?: () => unknown } | undefined;

export function compilePattern(source: string, flags: string): RegExp {
  try {
    return new RegExp(source, flags);
  } catch (error) {
    throw new HoldfastError(
      'InvalidParams',
      `${messageOf(error)}. Put a backslash before special characters.`,
    );
  }
}

/** A script's time-out is the only way to interrupt a match. */
export function withinTimeLimit<T>(work: () => T): T {
  context ??= createContext({});
  context.work = work;
  try {
    return call.runInContext(context, { timeout: MATCH_LIMIT_MS });
  } catch (error) {
    if (!hasCode(error, 'ERR_SCRIPT_EXECUTION_TIMEOUT')) throw error;
    throw new HoldfastError('LimitReached', 'The pattern takes too long to match. Avoid nested repetition.');
  } finally {
    context.work = undefined;
  }
}
