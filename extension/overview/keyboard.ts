import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Link, type Route } from '../../ptyhost/client/link';
import { connectOverSsh, UNATTENDED } from '../../ptyhost/client/ssh-route';
import { typist } from '../../ptyhost/client/typist';
import type { AgentInfo } from '../../ptyhost/protocol/terminal';
import type { StateFolder } from '../../ptyhost/system/paths';
import type { TerminalRef } from '../machines';

const [ENTER, ESCAPE, CONTROL_C] = ['\r', '\x1b', '\x03'];
/** Agents take an Enter that follows text at once for part of a paste. */
const PASTE_GAP_MS = 500;

interface Keyboard {
  /** Types exactly once, even if the host dies meanwhile. */
  type(text: string): Promise<void>;
  agent(): Promise<AgentInfo | null>;
}

/** A link that stays down fails the answer, which would otherwise arrive at some later question. */
function impatientRoute(ssh: string): Route {
  const connect = () => connectOverSsh(ssh, UNATTENDED, ['--again']);
  return { connect, reconnect: connect };
}

export async function atKeyboard(
  folder: StateFolder,
  { id, ssh }: TerminalRef,
  use: (keyboard: Keyboard) => Promise<void>,
): Promise<void> {
  const link = new Link(folder, ssh ? impatientRoute(ssh) : undefined);
  const send = typist(link, id);
  try {
    await use({
      type: (text) => send(Buffer.from(text)),
      agent: async () => (await link.request('terminal/get', { terminal: id })).agent,
    });
  } finally {
    link.close();
  }
}

export async function answer({ type, agent }: Keyboard, text: string): Promise<void> {
  const asker = await agent();
  await type(text);
  if (asker && text) {
    await delay(PASTE_GAP_MS);
    // A menu takes its digit without Enter, which would then agree to whatever the agent asks next.
    if (asker.state === 'waiting' && !isDeepStrictEqual(await agent(), asker)) return;
  }
  await type(ENTER);
}

export async function interrupt({ type, agent }: Keyboard): Promise<void> {
  await type((await agent()) ? ESCAPE : CONTROL_C);
}
