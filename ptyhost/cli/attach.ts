import { type Command, Option } from 'commander';
import { HoldfastError } from '../protocol/errors';
import { readSettingsFile } from '../system/settings-file';
import { DEFAULT_DETACH_KEY } from '../viewer/detach-key';
import { showOnTty } from '../viewer/tty';
import { type JsonOption, locate, print, terminalVerb } from './verb';
import { exitCodeOf } from './wait';

interface Options extends JsonOption {
  readOnly?: boolean;
  detachKey?: string;
}

export function addAttach(program: Command): void {
  const keyHelp = `the key that detaches, such as ctrl-q, or none (default: ${DEFAULT_DETACH_KEY})`;
  terminalVerb(program, 'attach', 'show a terminal on this tty')
    .option('--read-only', 'watch, without typing or resizing')
    .addOption(new Option('--detach-key <key>', keyHelp).env('HOLDFAST_DETACH_KEY'))
    .action(async (reference: string, options: Options) => {
      const { id, link } = await locate(reference);
      if (id === process.env.HOLDFAST_TERMINAL) {
        throw new HoldfastError(
          'InvalidParams',
          'This is that terminal, and it cannot show itself. Use another tty.',
        );
      }
      const detachKey =
        options.detachKey ?? String(readSettingsFile(link.folder).detachKey || DEFAULT_DETACH_KEY);
      const parting = await showOnTty(link, { terminal: id, readOnly: options.readOnly, detachKey });
      if (parting.kind === 'ended') process.exitCode = exitCodeOf(parting.ending);
      const reason = parting.kind === 'ended' ? parting.ending.reason : 'detached';
      print(options, parting, reason === 'exited' ? '' : `\n[holdfast: ${id} ${reason}]`);
    });
}
