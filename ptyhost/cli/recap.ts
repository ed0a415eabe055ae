import type { Command } from 'commander';
import type { Recap } from '../protocol/attention-messages';
import { describeHappening, duration } from '../protocol/happening-text';
import { inert } from '../protocol/text';
import { type JsonOption, openLink, print, verb } from './verb';

const ago = (time: number) => `${duration((Date.now() - time) / 1000)} ago`;

function describe({ id, name, seenAt, happenings, unreadOutput }: Recap): string {
  const lines = [
    `${name} (${id}), last seen ${ago(seenAt)}`,
    ...happenings.map((happening) => `  ${describeHappening(happening)} (${ago(happening.at)})`),
    ...(unreadOutput ? ['  Unread output'] : []),
  ];
  return lines.map(inert).join('\n');
}

export function addRecap(program: Command): void {
  verb(program, 'recap', 'tell what happened in each terminal since a person last saw it')
    .argument('[id]', 'only in this terminal')
    .option('--clear', 'count it as seen')
    .action(async (terminal: string | undefined, options: JsonOption & { clear?: boolean }) => {
      const recaps = await (await openLink()).request('attention/recap', {
        terminal,
        markSeen: options.clear,
      });
      print(
        options,
        recaps,
        recaps.map(describe).join('\n\n') || 'Nothing has happened since you last looked.',
      );
    });
}
