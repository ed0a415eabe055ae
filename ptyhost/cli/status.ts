import type { Command } from 'commander';
import { hostStatus } from '../client/status';
import { inert } from '../protocol/text';
import { stateFolder } from '../system/paths';
import { type JsonOption, print, verb } from './verb';

export function addStatus(program: Command): void {
  verb(program, 'status', 'show the host and the keepers; starts nothing').action(
    async (options: JsonOption) => {
      const status = await hostStatus(stateFolder());
      const { host, keepers } = status;
      const lines = [
        host
          ? `host: pid ${host.pid}, version ${host.version}, protocol ${host.protocol}`
          : 'host: not running',
        ...(host ? [`address file: ${inert(host.addressFile)}`] : []),
        `keepers: ${keepers.map(({ pid }) => `pid ${pid}`).join(', ') || 'none'}`,
      ];
      print(options, status, lines.join('\n'));
    },
  );
}
