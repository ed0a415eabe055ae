/** What a program's output means to the host. `offset` is the raw offset at which the thing starts. */
export type ScreenEvent =
  /** The program's own bytes, for every viewer. Ends on a sequence and character boundary. */
  | { kind: 'output'; offset: number; bytes: Buffer }
  /** A query that the screen knows. It is taken out of output, and `bytes` go to the program. */
  | { kind: 'answer'; offset: number; bytes: Buffer }
  /** A query that only a real terminal knows. It is taken out of output, and `bytes` go to one viewer. */
  | { kind: 'question'; offset: number; bytes: Buffer }
  /** This and the next also stay in output, and follow the output that holds them. */
  | { kind: 'bell'; offset: number }
  | { kind: 'osc'; offset: number; code: number; data: string };
