import type { Command } from 'commander';
import { stopEverything } from '../client/stop';
import { stateFolder } from '../system/paths';
import { type JsonOption, print, verb } from './verb';

export function addStop(program: Command): void {
  verb(program, 'stop', "end every terminal's process, the keepers and the host").action(
    async (options: JsonOption) => {
      const stopped = await stopEverything(stateFolder());
      print(options, { stopped }, `Holdfast is stopped. Terminals ended: ${stopped}.`);
    },
  );
}
