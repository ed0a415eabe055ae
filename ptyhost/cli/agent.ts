import { resolve } from 'node:path';
import type { Command } from 'commander';
import { startAgent } from '../client/agents';
import { type JsonOption, openLink, print, verb } from './verb';

interface Options extends JsonOption {
  name?: string;
  cwd?: string;
  worktree?: string;
  link?: string;
}

export function addAgent(program: Command): void {
  verb(program, 'agent', 'start a coding agent in a new terminal, unattached, and print its id')
    .argument('<agent>', 'one of holdfast agents, such as claude')
    .argument('[prompt]', 'its first prompt')
    .option('--name <name>', 'a name to use in place of the id')
    .option('--cwd <folder>', 'where to start (default: here)')
    .option('--worktree <branch>', 'start in a new git worktree, on this new branch')
    .option('--link <url>', 'the issue or card that it works on')
    .action(async (agent: string, prompt: string | undefined, options: Options) => {
      const { json, cwd = '.', ...wish } = options;
      const terminal = await startAgent(await openLink(), { ...wish, agent, prompt, cwd: resolve(cwd) });
      print(options, terminal, terminal.id);
    });
}
