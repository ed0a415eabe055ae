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

export interface Member {
  pid: number;
  parent: number;
  argv: string[];
}

/** A build runs hundreds of processes, and what is looked for is among the first. */
export const MAX_JOB_MEMBERS = 24;

export interface ProcessTable {
  /** The processes of a group that are `root` or descend from it through that group, parents first. */
  job(root: number, group: number): Promise<Member[]>;
  /** A process's folder, and those of these variables that it was started with. */
  contextOf(
    pid: number,
    names: string[],
  ): Promise<{ cwd: string | undefined; variables: Record<string, string> }>;
  /** Tells a process from any other that had or will have its pid. Undefined once it has ended. */
  startOf(pid: number): Promise<string | undefined>;
  /** Leaves out the processes that have ended. */
  foregrounds(pids: number[]): Promise<Map<number, Foreground>>;
  hasChildren(pid: number): Promise<boolean>;
  /** How often it is cheap enough to call `foregrounds`. */
  refreshMs: number;
}
