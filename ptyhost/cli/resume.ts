import { resolve } from 'node:path';
import type { Command } from 'commander';
import { ownEnvironment } from '../client/create';
import type { Link } from '../client/link';
import { BYPASS_FLAG, type OpenOptions, open } from './conversation';
import { openLink, verb } from './verb';

interface Options extends OpenOptions {
  fork?: boolean;
  cwd?: string;
  in?: string;
}

async function folderOf(link: Link, agent: string, id: string): Promise<string | null | undefined> {
  const { conversations } = await link.request('history/list', { environment: ownEnvironment(), agent });
  return conversations.find((each) => each.id === id)?.folder;
}

export function addResume(program: Command): void {
  verb(program, 'resume', "open a conversation in a new terminal, and print the terminal's id")
    .argument('<agent>', 'one of holdfast agents, such as claude')
    .argument('<conversation>', 'its id, as holdfast history shows it')
    .option('--fork', 'branch it, and leave the original as it is')
    .option('--name <name>', 'a name for the new terminal')
    .option('--cwd <folder>', 'its folder, if no terminal has had it (default: where it began)')
    .option('--in <id>', 'use this terminal, and end what it runs')
    .option('-y, --yes', 'end it without asking')
    .option(...BYPASS_FLAG)
    .action(async (agent: string, conversation: string, options: Options) => {
      const link = await openLink();
      const cwd = resolve(options.cwd ?? (await folderOf(link, agent, conversation)) ?? '.');
      await open(link, { agent, conversation, fork: options.fork, cwd }, options.in, options);
    });
}
