import type { TerminalInfo } from '../protocol/terminal';
import type { Run } from './running/run';
import { agentInfoOf, resumeInfoOf } from './storage/agent-record';
import type { TerminalRecord } from './storage/record';

/** What clients are told of a terminal. `foreground` is the name of the program in front. */
export function infoOf(record: TerminalRecord, run: Run | undefined, foreground: string): TerminalInfo {
  const { name, program, agent, conversations } = record;
  const pid = run?.isAlive ? run.pid : null;
  const isRunning = pid !== null;
  const ending = isRunning ? null : record.ending;
  const viewers = [...(run?.audience.viewers ?? [])];
  // Spreading the record would make a list of a thousand terminals five times slower.
  return {
    id: record.id,
    collection: record.collection,
    workspace: record.workspace,
    detached: record.detached,
    cwd: record.cwd,
    git: record.git,
    command: record.command,
    interrupted: record.interrupted,
    list: record.list,
    emoji: record.emoji,
    icon: record.icon,
    color: record.color,
    note: record.note,
    link: record.link,
    createdAt: record.createdAt,
    movedAt: record.movedAt,
    name: name ?? foreground,
    named: name !== null,
    state: isRunning ? 'running' : 'sleeping',
    pid,
    exitCode: ending?.exitCode ?? null,
    ending,
    viewers: viewers.length,
    tabs: viewers.flatMap(({ attachment }) => attachment.tab ?? []),
    agent: isRunning ? agentInfoOf(agent) : null,
    resume: isRunning ? null : resumeInfoOf(agent),
    conversations: conversations.map(({ agent, id }) => ({ agent, id })),
    program: foreground,
    kind: program.kind,
    file: program.file,
    size: run?.size ?? record.size,
  };
}
