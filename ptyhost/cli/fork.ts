import type { Command } from 'commander';
import { HoldfastError } from '../protocol/errors';
import { BYPASS_FLAG, type OpenOptions, open } from './conversation';
import { locate, terminalVerb } from './verb';

export function addFork(program: Command): void {
  terminalVerb(program, 'fork', "branch a terminal's conversation into a new terminal, and print its id")
    .option('--name <name>', 'a name for the new terminal')
    .option('--here', 'use the same terminal, and end what it runs')
    .option('-y, --yes', 'end it without asking')
    .option(...BYPASS_FLAG)
    .action(async (reference: string, options: OpenOptions & { here?: boolean }) => {
      const { link, id, terminal } = await locate(reference);
      const { agent, resume, conversations, workspace } = terminal;
      const last = conversations.at(-1);
      // An agent whose conversation is not known may be in any but the last.
      const known = !(agent ?? resume) || (agent ?? resume)?.conversationId === last?.id;
      if (!last || !known) {
        throw new HoldfastError(
          'AgentUnable',
          `The terminal ${id} has no known conversation. Pick one from holdfast history, and run holdfast resume --fork.`,
        );
      }
      const wish = {
        agent: last.agent,
        conversation: last.id,
        fork: true,
        workspace: workspace ?? undefined,
      };
      await open(link, wish, options.here ? id : undefined, options);
    });
}
