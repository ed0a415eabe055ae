import { HoldfastError } from '../protocol/errors';
import { inert } from '../protocol/text';

export interface YesOption {
  yes?: boolean;
}

/** Throws unless the user agrees. A script has nobody to ask, so it must pass --yes. */
export async function confirm({ yes }: YesOption, statement: string, question: string): Promise<void> {
  if (yes) return;
  if (!process.stdin.isTTY) throw new HoldfastError('NotConfirmed', `${statement} Pass --yes to go ahead.`);
  const { createInterface } = await import('node:readline');
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    prompt.on('close', () => resolve('')).question(`${inert(statement)} ${question} [y/N] `, resolve);
  });
  prompt.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new HoldfastError('NotConfirmed', 'Nothing was changed.');
}
