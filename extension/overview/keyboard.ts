import { setTimeout as delay } from 'node:timers/promises';
import { Link, type Route } from '../../ptyhost/client/link';
import { connectOverSsh, UNATTENDED } from '../../ptyhost/client/ssh-route';
import { typist } from '../../ptyhost/client/typist';
import type { StateFolder } from '../../ptyhost/system/paths';
import type { TerminalRef } from '../machines';

export const [ENTER, ESCAPE, CONTROL_C] = ['\r', '\x1b', '\x03'];
/** Agents take an Enter that comes hard on the heels of text as a line break in a paste. */
const PAUSE_MS = 200;

/** A link that stays down fails the answer, which would otherwise arrive at some later question. */
function impatientRoute(ssh: string): Route {
  const connect = () => connectOverSsh(ssh, UNATTENDED, ['--again']);
  return { connect, reconnect: connect };
}

/** Types each stroke exactly once, even if the host dies meanwhile. */
export async function type(folder: StateFolder, { id, ssh }: TerminalRef, strokes: string[]): Promise<void> {
  const link = new Link(folder, ssh ? impatientRoute(ssh) : undefined);
  const send = typist(link, id);
  try {
    for (const [index, stroke] of strokes.filter(Boolean).entries()) {
      if (index > 0) await delay(PAUSE_MS);
      await send(Buffer.from(stroke));
    }
  } finally {
    link.close();
  }
}
