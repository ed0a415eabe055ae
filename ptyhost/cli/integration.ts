import { Argument, type Command } from 'commander';
import { ownShell } from '../client/wake';
import type { Integration } from '../protocol/agent-messages';
import type { Params } from '../protocol/messages';
import { inert } from '../protocol/text';
import { confirm, type YesOption } from './confirm';
import { type JsonOption, openLink, print, verb } from './verb';

type Action = Params<'agent/integration'>['action'];

function describe(agent: string, { state, file }: Integration): string {
  return {
    automatic: `${agent} needs no set-up.`,
    installed: `Holdfast's hooks are installed in ${file}. They apply from the next start of ${agent}.`,
    missing: `Holdfast's hooks are not installed. To add them to ${file}, run: holdfast integration install ${agent}`,
  }[state];
}

export function addIntegration(program: Command): void {
  verb(program, 'integration', "add Holdfast's hooks to an agent's config file, or take them out")
    .addArgument(new Argument('<action>').choices(['install', 'uninstall', 'status']))
    .argument('<agent>', 'one of holdfast agents, such as gemini')
    .option('-y, --yes', 'do not ask')
    .action(async (action: Action, agent: string, options: JsonOption & YesOption) => {
      const link = await openLink();
      const request = (action: Action) => link.request('agent/integration', { ...ownShell(), agent, action });
      const { file, state } = await request('status');
      // A script that names this action has given its consent.
      if (action === 'install' && file && state !== 'installed' && process.stdin.isTTY) {
        await confirm(options, `This adds Holdfast's hooks to ${file}.`, 'Go ahead?');
      }
      const integration = await request(action);
      print(options, integration, inert(describe(agent, integration)));
    });
}
