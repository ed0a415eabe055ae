// A quick pick over the text of every terminal.
import * as vscode from 'vscode';
import { isError, messageOf } from '../../ptyhost/protocol/errors';
import type { SearchMatch } from '../../ptyhost/protocol/glance-messages';
import type { Machine } from '../machines';
import { withoutIcons } from '../report';
import type { Services } from '../services';
import { facts, oneLine } from '../views/wording';
import type { Documents } from './documents';
import { goTo } from './targets';

const PAUSE_MS = 120;
const REGEX_BUTTON = { iconPath: new vscode.ThemeIcon('regex'), tooltip: 'Use Regular Expression' };

interface Hit {
  machine: Machine;
  match: SearchMatch;
}
type Item = vscode.QuickPickItem & { hit?: Hit };

const remark = (text: string): Item => ({ label: withoutIcons(oneLine(text)), alwaysShow: true });

async function searchOn(machine: Machine, pattern: string, literal: boolean): Promise<Item[]> {
  // On one session, a search cancels the one before it.
  const host: Pick<Machine, 'request'> = machine.mirror.session ?? machine;
  try {
    const { matches, truncated } = await host.request('terminal/search', { pattern, literal, context: 1 });
    const items = matches.map((match) => ({
      hit: { machine, match },
      alwaysShow: true,
      label: withoutIcons(oneLine(match.text)),
      description: withoutIcons(facts(match.name, machine.ssh, `line ${match.line}`)),
      detail: withoutIcons(oneLine([...match.before, '…', ...match.after].join(' '))),
    }));
    return truncated ? [...items, remark('There are more matches. Narrow the search.')] : items;
  } catch (error) {
    return isError(error, 'Superseded') ? [] : [remark(messageOf(error))];
  }
}

function pickHit({ machines }: Services): Promise<Hit | undefined> {
  const pick = vscode.window.createQuickPick<Item>();
  let literal = true;
  let timer: NodeJS.Timeout | undefined;
  const search = () => {
    const own = timer;
    const reachable = machines.all.filter((machine) => machine === machines.local || machine.mirror.session);
    const found = new Map<Machine, Item[]>();
    // A slow machine holds up no other's matches.
    for (const machine of reachable) {
      void searchOn(machine, pick.value, literal).then((items) => {
        if (own !== timer) return;
        found.set(machine, items);
        const all = reachable.flatMap((each) => found.get(each) ?? []);
        pick.busy = found.size < reachable.length;
        pick.items = all.length > 0 || pick.busy ? all : [remark('Nothing matches.')];
      });
    }
  };
  const update = () => {
    clearTimeout(timer);
    pick.title = literal ? 'Search Terminals' : 'Search Terminals by Regular Expression';
    pick.busy = pick.value !== '';
    timer = pick.busy ? setTimeout(search, PAUSE_MS) : undefined;
    if (!pick.busy) pick.items = [];
  };
  pick.placeholder = 'Search the scrollback of running terminals and the saved text of sleeping ones';
  pick.buttons = [REGEX_BUTTON];
  pick.onDidChangeValue(update);
  pick.onDidTriggerButton(() => {
    literal = !literal;
    update();
  });
  update();
  pick.show();
  return new Promise<Hit | undefined>((resolve) => {
    pick.onDidAccept(() => pick.selectedItems[0]?.hit && resolve(pick.selectedItems[0].hit));
    pick.onDidHide(() => resolve(undefined));
  }).finally(() => {
    clearTimeout(timer);
    timer = undefined;
    pick.dispose();
  });
}

/** Lines may have scrolled away since the search, and a full-screen program may hide them. */
function placeOf(lines: string[], { line, text, start, end, before, after }: SearchMatch) {
  let row = lines.findLastIndex((each, index) => index < line && each.includes(text));
  const shown = row < 0 ? [...before, text, ...after] : lines;
  if (row < 0) row = before.length;
  const column = shown[row]?.indexOf(text) ?? 0;
  return { text: shown.join('\n'), selection: new vscode.Range(row, column + start, row, column + end) };
}

/** No API scrolls a tab, so the match is shown in a copy of its text. Looking wakes no terminal. */
export async function searchTerminals(services: Services, documents: Documents): Promise<void> {
  const hit = await pickHit(services);
  if (!hit) return;
  const { machine, match } = hit;
  const terminal = await machine.request('terminal/find', { terminal: match.id });
  const read = await machine.request('terminal/read', { terminal: match.id, scrollback: true });
  const { text, selection } = placeOf(read.text.split('\n'), match);
  const wouldCoverTab = vscode.window.tabGroups.activeTabGroup.tabs.some(
    ({ input }) => input instanceof vscode.TabInputTerminal,
  );
  const viewColumn = wouldCoverTab ? vscode.ViewColumn.Beside : undefined;
  await documents.show(oneLine(match.name), text, { selection, viewColumn });
  if (terminal.state === 'running') await goTo({ id: match.id, ssh: machine.ssh });
}
