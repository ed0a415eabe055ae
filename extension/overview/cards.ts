import { basename } from 'node:path';
import type { Happening, Recap } from '../../ptyhost/protocol/attention-messages';
import { describeHappening } from '../../ptyhost/protocol/happening-text';
import type { TerminalInfo } from '../../ptyhost/protocol/terminal';
import { inert } from '../../ptyhost/protocol/text';
import { shortPath } from '../views/wording';
import type { Card, Place } from './messages';

export const keyOf = (id: string, ssh = '') => `${id}@${ssh}`;

/** Only this machine's home is known. */
export function placeOf(path: string, ssh: string | undefined): Place {
  if (!path.startsWith('/')) return { name: 'Empty Window', path: '' };
  const shown = ssh ? path : shortPath(path);
  return { name: inert(basename(shown, '.code-workspace') || shown), path: inert(shown) };
}

function stateOf(terminal: TerminalInfo): Pick<Card, 'status' | 'since' | 'step'> {
  const { state, agent, ending, command, kind, program, resume } = terminal;
  if (agent) return { status: agent.state, since: agent.since, step: agent.step };
  if (state === 'running') {
    const isBusy = kind === 'command' || command !== null;
    return { status: isBusy ? 'running' : 'idle', since: null, step: command ?? program };
  }
  const since = ending?.at ?? null;
  if (ending?.reason === 'exited' && ending.exitCode)
    return { status: 'failed', since, step: `Exited with code ${ending.exitCode}` };
  return { status: 'sleeping', since, step: resume?.label ?? command };
}

function isFailure(happening: Happening): boolean {
  if (happening.type === 'agent') return happening.state === 'error';
  return happening.type !== 'alert' && Boolean(happening.exitCode);
}

interface Surroundings {
  ssh?: string;
  recap?: Recap;
  /** The key of this window's workspace, if the terminal belongs to it. */
  ownWorkspace?: string;
}

export function cardOf(terminal: TerminalInfo, { ssh, recap, ownWorkspace }: Surroundings): Card {
  const { id, name, emoji, icon, color, createdAt, workspace, git, cwd, agent } = terminal;
  const { status, since, step } = stateOf(terminal);
  // The card's status already tells the agent's latest change.
  const happenings = recap?.happenings.filter(({ type, at }) => type !== 'agent' || at !== agent?.since);
  return {
    key: keyOf(id, ssh),
    machine: ssh ?? '',
    name: inert(name),
    emoji,
    icon,
    color,
    createdAt,
    project: {
      ...placeOf(ownWorkspace ?? workspace ?? git?.worktree ?? cwd, ssh),
      isCurrent: ownWorkspace !== undefined,
    },
    branch: git?.branch ? inert(git.branch) : null,
    status,
    since,
    agent: agent?.label ?? null,
    step: step && inert(step),
    isRunning: terminal.state === 'running',
    isAttached: terminal.viewers > 0,
    news: (happenings ?? []).map((happening) => ({
      text: inert(describeHappening(happening)),
      at: happening.at,
      isFailure: isFailure(happening),
    })),
    hasUnreadOutput: recap?.unreadOutput ?? false,
  };
}
