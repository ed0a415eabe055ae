import type { Signal } from './running/run';

/** A shell's command mark: `A` a prompt, `E` the line that was entered, `C` its start, `D` its end and exit code. */
export function markIn(signal: Signal): { mark: string; value: string } | undefined {
  if (signal.kind !== 'osc' || (signal.code !== 633 && signal.code !== 133)) return undefined;
  const [mark = '', escaped = ''] = signal.data.split(';');
  const value = escaped.replace(/\\(\\|x[0-9a-f]{2})/gi, (_, code: string) =>
    code === '\\' ? code : String.fromCharCode(Number.parseInt(code.slice(1), 16)),
  );
  return { mark, value };
}
