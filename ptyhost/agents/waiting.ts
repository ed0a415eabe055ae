import { HoldfastError } from '../protocol/errors';
import type { AgentInfo } from '../protocol/terminal';
import type { Registry } from '../terminals/registry';
import type { Terminal } from '../terminals/terminal';

/** An agent shows within this time that it has taken a prompt. */
const REACTION_MS = 3000;
/** An agent that has said nothing for this long after its start is one that never does. */
const START_MS = 20_000;

/** How long the state on record may still be overtaken by what has already happened. */
function unsettledMs({ record: { agent }, run }: Terminal): number {
  if (!agent || !run) return 0;
  if (!agent.source) return agent.since + START_MS - Date.now();
  return run.enteredAt > agent.since ? run.enteredAt + REACTION_MS - Date.now() : 0;
}

/** After `send --enter`, it waits for the turn that was begun, and is not answered by the one before. */
export async function waitForAgent(
  registry: Registry,
  terminal: Terminal,
  states: AgentInfo['state'][],
  gone: AbortSignal,
): Promise<AgentInfo> {
  await registry.foregrounds.refresh([terminal]);
  return new Promise((resolve, reject) => {
    let timer: NodeJS.Timeout | undefined;
    const stop = () => {
      clearTimeout(timer);
      registry.events.off('changed', check);
      gone.removeEventListener('abort', stop);
    };
    const check = (changed: Terminal) => {
      if (changed !== terminal) return;
      clearTimeout(timer);
      const { agent } = terminal.info;
      if (!terminal.isRunning) {
        stop();
        return reject(
          new HoldfastError('NotRunning', `The terminal ${terminal.id} has no process, and so no agent.`),
        );
      }
      if (!agent || !states.includes(agent.state)) return;
      const unsettled = unsettledMs(terminal);
      if (unsettled > 0) {
        timer = setTimeout(check, unsettled, terminal);
        return;
      }
      stop();
      resolve(agent);
    };
    registry.events.on('changed', check);
    gone.addEventListener('abort', stop);
    check(terminal);
  });
}
