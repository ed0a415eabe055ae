import type { Method, Params } from '../protocol/messages';
import type { TerminalInfo } from '../protocol/terminal';
import { newTerminalId, withKeeper } from './create';
import type { Link } from './link';
import { asCaller, type WakeOptions } from './wake';

/** The environment and the shell are the caller's own unless given. */
type Wish<M extends Method> = Omit<Params<M>, 'id' | 'context' | 'environment' | 'shell'> &
  Pick<WakeOptions, 'environment' | 'shell'>;

export function startAgent(
  link: Link,
  wish: Wish<'agent/start'>,
  id = newTerminalId(),
): Promise<TerminalInfo> {
  return withKeeper(link, (context) => link.request('agent/start', { ...asCaller(wish, context), id }));
}

export function openConversation(
  link: Link,
  wish: Wish<'agent/open'>,
  id = newTerminalId(),
): Promise<TerminalInfo> {
  return withKeeper(link, (context) => link.request('agent/open', { ...asCaller(wish, context), id }));
}

export function openConversationIn(link: Link, wish: Wish<'agent/openIn'>): Promise<TerminalInfo> {
  return withKeeper(link, (context) => link.request('agent/openIn', asCaller(wish, context)));
}
