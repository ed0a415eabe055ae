// Finds the agent that the user is talking to, among a terminal's processes.
import { isAbsolute } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { processes } from '../../system/processes';
import type { Setup } from '../../terminals/storage/agent-record';
import { carriedFlags, type Invocation, isHeadless, recognise } from '../command-line';
import type { Manifest } from '../manifest';
import { keptVariables } from '../manifests';

export interface Found extends Invocation {
  pid: number;
  /** It, and the copies of itself that it runs, as a wrapper script does. No agent that it started is among them. */
  own: number[];
}

/** The outermost agent in the foreground group. */
export async function findAgent(
  manifests: Manifest[],
  root: number,
  group: number,
): Promise<Found | undefined> {
  let found: Found | undefined;
  for (const { pid, parent, argv } of await processes.job(root, group)) {
    const invocation = recognise(manifests, argv);
    if (!invocation) continue;
    if (!found) {
      if (isHeadless(invocation)) return undefined;
      found = { ...invocation, pid, own: [pid] };
    } else if (found.own.includes(parent) && invocation.manifest === found.manifest) {
      if (isDeepStrictEqual(invocation.args, found.args)) found.own.push(pid);
    }
  }
  return found;
}

export async function setupOf(found: Found): Promise<Setup> {
  const { cwd, variables } = await processes.contextOf(found.pid, keptVariables(found.manifest));
  const file = isAbsolute(found.file) ? found.file : undefined;
  return { cwd, file, environment: variables, ...carriedFlags(found) };
}
