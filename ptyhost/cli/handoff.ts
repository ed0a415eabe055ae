import type { Command } from 'commander';
import { replaceHost } from '../client/connect';
import { type JsonOption, openLink, print, verb } from './verb';

export function addHandoff(program: Command): void {
  verb(program, 'handoff', 'replace the host; every terminal keeps running').action(
    async (options: JsonOption) => {
      const link = await openLink();
      const old = await link.session();
      await replaceHost(link.folder, old);
      const { host } = await link.sessionAfter(old);
      print(
        options,
        { from: old.host.pid, to: host.pid },
        `Host ${host.pid} took over from host ${old.host.pid}.`,
      );
    },
  );
}
