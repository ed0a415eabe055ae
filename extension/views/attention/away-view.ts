// While You Were Away: a view, and a status bar item that points to it on return. It opens nothing by itself.
import * as vscode from 'vscode';
import type { Happening } from '../../../ptyhost/protocol/attention-messages';
import { describeHappening } from '../../../ptyhost/protocol/happening-text';
import { registerAll } from '../../actions/register';
import { keyOf, subjectsOf } from '../../actions/targets';
import type { Services } from '../../services';
import { DONE, FAILED, icon, terminalItem, WAITING } from '../tree/items';
import { type Row, RowProvider } from '../tree/rows';
import { counted, facts, lines, moment, oneLine } from '../wording';
import type { News, Recaps } from './recaps';

const VIEW = 'holdfast.away';

function iconOf(happening: Happening | undefined): vscode.ThemeIcon {
  if (!happening) return icon('output');
  if (happening.type === 'alert') return icon('bell');
  if (happening.type !== 'agent')
    return happening.exitCode ? FAILED : happening.exitCode === 0 ? DONE : icon('circle-large');
  return happening.state === 'waiting' ? WAITING : happening.state === 'error' ? FAILED : DONE;
}

function rowOf({ target, recap }: News): Row {
  const happenings = recap.happenings.toReversed();
  const [latest] = happenings;
  const { label, command } = terminalItem(target);
  const happeningRow = (happening: Happening, index: number): Row => {
    const text = oneLine(describeHappening(happening));
    const item = {
      label: text,
      tooltip: text,
      description: moment(happening.at),
      iconPath: iconOf(happening),
      command,
    };
    return { key: String(happenings.length - index), item };
  };
  return {
    key: keyOf(target.ref),
    terminal: target.ref,
    item: {
      label,
      command,
      description: latest ? facts(describeHappening(latest), moment(latest.at)) : 'Unread output',
      tooltip: lines(
        `Last seen: ${moment(recap.seenAt)}`,
        latest && describeHappening(latest),
        recap.unreadOutput && 'Unread output',
      ),
      iconPath: iconOf(latest),
      contextValue: 'news',
      collapsibleState: happenings.length > 1 ? vscode.TreeItemCollapsibleState.Collapsed : undefined,
    },
    children: () => happenings.map(happeningRow),
  };
}

export function showAwayView({ machines }: Services, recaps: Recaps): vscode.Disposable {
  const provider = new RowProvider(() => recaps.all.map(rowOf));
  const view = vscode.window.createTreeView(VIEW, { treeDataProvider: provider, canSelectMany: true });
  const hint = vscode.window.createStatusBarItem(VIEW, vscode.StatusBarAlignment.Left, -1);
  hint.name = 'Holdfast: While You Were Away';
  hint.command = `${VIEW}.focus`;
  let absence = { from: 0, to: Date.now() };

  const isMissed = ({ at }: Happening) => at >= absence.from && at <= absence.to;
  const countMissed = () => recaps.all.filter(({ recap }) => recap.happenings.some(isMissed)).length;

  function update(): void {
    const missed = countMissed();
    hint.text = `$(history) ${missed} while away`;
    hint.tooltip = `Something happened in ${counted(missed, 'terminal')} while you were away`;
    if (missed > 0 && !view.visible) hint.show();
    else hint.hide();
    if (view.visible) provider.update();
  }

  return vscode.Disposable.from(
    view,
    provider,
    hint,
    machines.onDidChange(update),
    view.onDidChangeVisibility(() => {
      // The user has now had the news.
      absence = { from: Date.now(), to: Date.now() };
      update();
    }),
    vscode.window.onDidChangeWindowState(({ focused, active }) => {
      const isHere = focused && active;
      if (isHere === Number.isFinite(absence.to)) return;
      absence = isHere
        ? { ...absence, to: Date.now() }
        : { from: countMissed() > 0 ? absence.from : Date.now(), to: Infinity };
      update();
    }),
    registerAll({
      showAway: async () => vscode.commands.executeCommand(`${VIEW}.focus`),
      markAllSeen: () => recaps.markAllSeen(),
      markSeen(...args) {
        const keys = subjectsOf(args).flatMap(({ terminal }) => (terminal ? keyOf(terminal) : []));
        return recaps.markSeen(
          recaps.all.map(({ target }) => target).filter(({ ref }) => keys.includes(keyOf(ref))),
        );
      },
    }),
  );
}
