import type { Command } from 'commander';
import { ownShell } from '../client/wake';
import { table } from './table';
import { type JsonOption, openLink, print, verb } from './verb';

export function addAgents(program: Command): void {
  verb(program, 'agents', 'list the coding agents that Holdfast knows').action(
    async (options: JsonOption) => {
      const agents = await (await openLink()).request('agent/list', ownShell());
      const rows = agents.map(({ name, label, installed, integration }) => [
        name,
        label,
        installed ? 'yes' : 'no',
        integration.state,
      ]);
      print(options, agents, table(['AGENT', 'NAME', 'INSTALLED', 'INTEGRATION'], rows));
    },
  );
}
