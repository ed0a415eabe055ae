/** JSON-RPC error codes. Old viewers know them by number, so a number is never reused. */
export const errorCodes = {
  InvalidMessage: -32700,
  UnknownMethod: -32601,
  InvalidParams: -32602,
  Internal: -32603,
  NotAuthenticated: 1,
  MessageTooLarge: 2,
  UnknownTerminal: 3,
  AmbiguousTerminal: 4,
  NotRunning: 5,
  FolderMissing: 6,
  ProgramMissing: 7,
  SpawnFailed: 8,
  /** No keeper shares the caller's launch context: start one, then ask again. */
  KeeperNeeded: 9,
  LimitReached: 10,
  TimedOut: 11,
  HostUnavailable: 12,
  /** The host speaks a newer protocol than this client. */
  ClientOutdated: 13,
  /** The connection ended before the answer came. */
  Disconnected: 14,
  StateFolderUnusable: 15,
  /** Archived and trashed terminals cannot be changed or started. */
  ReadOnly: 16,
  /** The request would end a process, and did not say that it may. */
  StillRunning: 17,
  NotConfirmed: 18,
  /** The stored command lacks a credential, so it cannot be run again. */
  CommandMasked: 19,
  UnknownSave: 20,
  /** ssh cannot reach the machine, which may pass. */
  Unreachable: 40,
  /** A later request made this one needless. */
  Superseded: 41,
  ServiceFailed: 42,
  UnknownAgent: 30,
  /** The agent cannot do that, or its transcript of the conversation is gone. */
  AgentUnable: 31,
  /** Another terminal is running that conversation. */
  ConversationOpen: 32,
  WorktreeFailed: 33,
  /** An agent's config file cannot be read or written, and was left as it is. */
  ConfigUnusable: 34,
} as const;

export type ErrorKind = keyof typeof errorCodes;

/** An error whose message names the cause and, where there is one, the remedy. */
export class HoldfastError extends Error {
  constructor(
    readonly kind: ErrorKind,
    message: string,
  ) {
    super(message);
  }

  static fromCode(code: number, message: string): HoldfastError {
    const kinds = Object.keys(errorCodes) as ErrorKind[];
    return new HoldfastError(kinds.find((kind) => errorCodes[kind] === code) ?? 'Internal', message);
  }
}

export function isError(error: unknown, ...kinds: ErrorKind[]): error is HoldfastError {
  return error instanceof HoldfastError && kinds.includes(error.kind);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
