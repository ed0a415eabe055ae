const KIB = 1024;
const MIB = 1024 * KIB;

/** One line of JSON-RPC to the host. Holds any environment that `execve` accepts. */
export const MAX_MESSAGE_BYTES = 4 * MIB;
/** One line from the host, which may hold a whole scrollback or every record. */
export const MAX_REPLY_BYTES = 256 * MIB;
/** A greeting is two short messages, so a stranger cannot make the host buffer more. */
export const MAX_GREETING_BYTES = 4 * KIB;
export const GREETING_TIMEOUT_MS = 10_000;
export const MAX_UNAUTHENTICATED_CONNECTIONS = 256;

/** Larger input goes in several messages, so that a paste never delays other terminals. */
export const MAX_INPUT_BYTES = 64 * KIB;

/** xterm.js needs two columns for a wide character. */
export const MIN_COLUMNS = 2;
export const MAX_COLUMNS = 2000;
export const MAX_ROWS = 1000;
export const MAX_NAME_LENGTH = 200;
export const MAX_NOTE_LENGTH = 2000;
/** A prompt is one argument, and Linux limits those to 128 KB. */
export const MAX_PROMPT_LENGTH = 32_000;
export const MAX_RUNNING_TERMINALS = 2000;

export const MAX_PATTERN_LENGTH = 10_000;
export const MAX_SEARCH_MATCHES = 10_000;

export const DEFAULT_SCROLLBACK = 10_000;
export const MAX_SCROLLBACK = 200_000;
