import { readFileSync } from 'node:fs';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { unless } from './files';

/** Reads JSON as people save it: with comments, trailing commas or a byte-order mark. Undefined if absent. */
export function readJson(path: string): unknown {
  const bytes = unless(['ENOENT'], () => readFileSync(path));
  if (!bytes) return undefined;
  const text = new TextDecoder().decode(bytes);
  const errors: ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return value;
  const line = text.slice(0, first.offset).split('\n').length;
  throw new SyntaxError(`${printParseErrorCode(first.error)} on line ${line}`);
}
