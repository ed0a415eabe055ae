// Transcripts are other programs' files, so any field may be missing or of another type.

/** Any JSON value. Only the functions below get at what it holds. */
export type Field = { readonly [name: string]: Field } | null | undefined;

const MAX_NAME_LENGTH = 200;
const MAX_PATH_LENGTH = 4096;
/** Well over what is shown, so that masking sees the whole of a credential that begins in the shown part. */
const MAX_PROSE_LENGTH = 1500;
const MAX_UINT32 = 2 ** 32 - 1;

const string = (field: unknown) => (typeof field === 'string' ? field : '');

/** Undefined for a line that is torn, or no JSON at all. */
export function parse(json: string): Field {
  try {
    return JSON.parse(json);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** An id, a type or a model. It may reach a command line, so it cannot pass for a flag. */
export function name(field: Field): string | undefined {
  const text = string(field);
  return text.length <= MAX_NAME_LENGTH && /^[^-\p{C}]\P{C}*$/u.test(text) ? text : undefined;
}

export function folder(field: Field | string): string | undefined {
  const text = string(field);
  return text.startsWith('/') && text.length <= MAX_PATH_LENGTH && !text.includes('\0') ? text : undefined;
}

export const items = (field: Field): Field[] => (Array.isArray(field) ? field : []);

/** The start of a text, or of a message's text parts, on one line. */
export function prose(field: Field | string): string | undefined {
  const parts = typeof field === 'string' ? [field] : items(field).map((part) => string(part?.text));
  const start = parts.join(' ').trimStart().slice(0, MAX_PROSE_LENGTH).replace(/\s+/g, ' ').trimEnd();
  // A slice would keep the whole text in memory. The copy also mends a pair of surrogates that was cut.
  return Buffer.from(start).toString() || undefined;
}

export function count(field: unknown): number {
  return typeof field === 'number' && field >= 0 && field <= MAX_UINT32 ? Math.floor(field) : 0;
}

/** Milliseconds since 1970, from such a number or an ISO date. */
export function time(field: unknown): number | undefined {
  const at = typeof field === 'number' ? field : Date.parse(string(field));
  return at > 0 && at / 1000 <= MAX_UINT32 ? at : undefined;
}
