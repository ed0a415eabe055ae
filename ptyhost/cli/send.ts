import type { Command } from 'commander';
import { typist } from '../client/typist';
import { type JsonOption, locate, print, terminalVerb } from './verb';

export function addSend(program: Command): void {
  terminalVerb(program, 'send', 'type into a terminal')
    .argument('[text...]', 'what to type; - reads standard input')
    .option('--enter', 'press Enter afterwards')
    .action(
      async (
        reference: string,
        words: string[],
        options: JsonOption & { enter?: boolean },
        command: Command,
      ) => {
        if (words.length === 0 && !options.enter) command.error('error: give the text to type, or --enter');
        const { id, link } = await locate(reference);
        const type = typist(link, id);
        const text = words.join(' ');
        let bytes = 0;
        for await (const chunk of text === '-' ? process.stdin : [Buffer.from(text)]) {
          await type(chunk);
          bytes += chunk.length;
        }
        if (options.enter) await type(Buffer.from('\r'));
        print(options, { id, bytes });
      },
    );
}
