// Which terminals need the user, and in what order.
import * as vscode from 'vscode';
import type { Happening } from '../../../ptyhost/protocol/attention-messages';
import { activeRefs, goTo, keyOf, type Target, targetsOn } from '../../actions/targets';
import type { Machines } from '../../machines';
import type { Services } from '../../services';
import type { Recaps } from './recaps';

const REMARK_MS = 3000;

/** What a machine out of reach last said may no longer be true. */
export function liveTargets(machines: Machines): Target[] {
  return machines.all.filter(({ mirror }) => mirror.session).flatMap((machine) => targetsOn(machine));
}

const callsForUser = (happening: Happening) => !('exitCode' in happening) || Boolean(happening.exitCode);

/** Waiting agents, the longest first. Then, until they are seen: finished agents, bells and failures. */
function needy({ machines }: Services, recaps: Recaps): Target[] {
  const waiting = liveTargets(machines)
    .filter(({ terminal }) => terminal.agent?.state === 'waiting')
    .sort((a, b) => (a.terminal.agent?.since ?? 0) - (b.terminal.agent?.since ?? 0));
  const unseen = recaps.all
    .filter(({ target: { terminal } }) => terminal.state === 'running' && terminal.agent?.state !== 'waiting')
    .filter(({ recap }) => recap.happenings.some(callsForUser));
  return [...waiting, ...unseen.map(({ target }) => target)];
}

export async function goToNext(services: Services, recaps: Recaps): Promise<void> {
  const targets = needy(services, recaps);
  const [active] = activeRefs(services).map(keyOf);
  const next = targets[(targets.findIndex(({ ref }) => keyOf(ref) === active) + 1) % targets.length];
  if (next) await goTo(next.ref);
  else vscode.window.setStatusBarMessage('No terminal needs you.', REMARK_MS);
}
