import { basename, dirname, isAbsolute } from 'node:path';
import type { TerminalInfo } from '../../../ptyhost/protocol/terminal';
import type { Target } from '../../actions/targets';
import { isWithin } from '../wording';

const WORKSPACE_FILE = '.code-workspace';

interface Project {
  /** A workspace's key, or else a folder. */
  key: string;
  name: string;
  /** Undefined for an empty window. */
  folder?: string;
  targets: Target[];
}

function projectAt(key: string): Project {
  if (!isAbsolute(key)) return { key, name: 'Empty Window', targets: [] };
  const folder = key.endsWith(WORKSPACE_FILE) ? dirname(key) : key;
  return { key, name: basename(key, WORKSPACE_FILE) || key, folder, targets: [] };
}

/** A terminal that the CLI made joins the innermost workspace around its folder, else its worktree or folder. */
export function groupByProject(targets: Target[]): Project[] {
  const workspaces = [...new Set(targets.flatMap(({ terminal }) => terminal.workspace ?? []))].sort(
    (a, b) => b.length - a.length,
  );
  const keyFor = ({ workspace, cwd, git }: TerminalInfo) =>
    workspace ?? workspaces.find((each) => isWithin(each, cwd)) ?? git?.worktree ?? cwd;
  const projects = new Map<string, Project>();
  for (const target of targets) {
    const key = keyFor(target.terminal);
    const project = projects.get(key) ?? projectAt(key);
    projects.set(key, project);
    project.targets.push(target);
  }
  return [...projects.values()].sort((a, b) => a.name.localeCompare(b.name) || a.key.localeCompare(b.key));
}
