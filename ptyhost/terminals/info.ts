import type { TerminalInfo } from '../protocol/terminal';
import type { Run } from './running/run';
import { agentInfoOf, resumeInfoOf } from './storage/agent-record';
import type { TerminalRecord } from './storage/record';

/** What clients are told of a terminal. `foreground` is the name of the program in front. */
export function infoOf(record: TerminalRecord, run: Run | undefined, foreground: string): TerminalInfo {
  const { name, program, runs, agent, conversations, ...shared } = record;
  const pid = run?.isAlive ? run.pid : null;
  const isRunning = pid !== null;
  const ending = isRunning ? null : shared.ending;
  const viewers = [...(run?.audience.viewers ?? [])];
  return {
    ...shared,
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
    size: run?.size ?? shared.size,
  };
}
