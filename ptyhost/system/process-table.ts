/** What runs on a terminal, seen from the process that the keeper started. */
export interface Foreground {
  /** The foreground process group. */
  group: number;
  /** The group is not the first process's own, so a shell has started it. */
  isJob: boolean;
  /** The arguments of that group's leader. */
  argv: string[];
  /** The folder of the first process, which for a shell is where the next command runs. */
  cwd: string | undefined;
}

export interface ProcessTable {
  /** Tells a process from any other that had or will have its pid. Undefined once it has ended. */
  startOf(pid: number): Promise<string | undefined>;
  /** Leaves out the processes that have ended. */
  foregrounds(pids: number[]): Promise<Map<number, Foreground>>;
  hasChildren(pid: number): Promise<boolean>;
  /** How often it is cheap enough to call `foregrounds`. */
  refreshMs: number;
}
