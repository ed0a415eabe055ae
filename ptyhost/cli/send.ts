import type { Command } from 'commander';
import { typist } from '../client/typist';
import { ID_HELP, type JsonOption, openLink, print, verb } from './verb';

export function addSend(program: Command): void {
  verb(program, 'send', 'type into a terminal')
    .argument('<id>', ID_HELP)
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
        const link = await openLink();
        const { id } = await link.request('terminal/find', { terminal: reference });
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
