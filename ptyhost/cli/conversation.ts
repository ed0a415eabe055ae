// What the verbs that resume or fork a conversation share.
import { openConversation, openConversationIn } from '../client/agents';
import type { Link } from '../client/link';
import { isError } from '../protocol/errors';
import type { Params } from '../protocol/messages';
import { confirm, type YesOption } from './confirm';
import { type JsonOption, print } from './verb';

export const BYPASS_FLAG = [
  '--allow-bypass',
  "bring back an agent's permission-bypass flags without asking",
] as const;

export interface BypassOption {
  allowBypass?: boolean;
}

export interface OpenOptions extends JsonOption, YesOption, BypassOption {
  name?: string;
}

type Wish = Pick<Params<'agent/open'>, 'agent' | 'conversation' | 'fork' | 'cwd' | 'workspace'>;

/** A script has nobody to ask, so its agents start without those flags. */
export async function mayBypass({ allowBypass }: BypassOption, flags: string[]): Promise<boolean> {
  if (flags.length === 0) return false;
  try {
    await confirm(
      { yes: allowBypass },
      `An agent ran with ${[...new Set(flags)].join(', ')}.`,
      'Allow that again?',
    );
    return true;
  } catch (error) {
    if (isError(error, 'NotConfirmed')) return false;
    throw error;
  }
}

/** Opens it in a new terminal, or over the terminal `over`, and prints that terminal's id. */
export async function open(
  link: Link,
  { workspace, ...wish }: Wish,
  over: string | undefined,
  options: OpenOptions,
): Promise<void> {
  const { agent, conversation } = wish;
  const allowBypass = await mayBypass(options, await link.request('agent/bypassOf', { agent, conversation }));
  const openOver = async (reference: string) => {
    const { id, name, state } = await link.request('terminal/find', { terminal: reference });
    const end = state === 'running';
    if (end) await confirm(options, `${name} (${id}) is running, and would be ended first.`, 'End it?');
    return openConversationIn(link, { ...wish, allowBypass, terminal: id, end });
  };
  const named = options.name === undefined ? {} : { name: options.name };
  const terminal = await (over
    ? openOver(over)
    : openConversation(link, { ...wish, ...named, workspace, allowBypass }));
  print(options, terminal, terminal.id);
}
