import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { moveTo } from '../../actions/records/collections';
import { askList, setMark } from '../../actions/records/marks';
import { chooseTargets, isActive, type Subject } from '../../actions/targets';
import { reportError } from '../../report';
import type { Services } from '../../services';
import type { Destination, ShownRow } from './rows';

/** VS Code's name for the rows of the view `holdfast.terminals`. */
const ROWS = 'application/vnd.code.tree.holdfast.terminals';

function destinationOf(row: ShownRow | undefined): Destination | undefined {
  return row && (row.destination ?? destinationOf(row.parent));
}

/** VS Code turns what is dragged into JSON, which a row cannot be. */
interface Dragged extends Subject {
  from?: Destination;
}

function draggedOf(row: ShownRow): Dragged[] {
  return row.terminal && !row.conversation ? [{ terminal: row.terminal, from: destinationOf(row) }] : [];
}

async function drop(services: Services, dragged: Dragged[], destination: Destination): Promise<void> {
  // Dropped where it came from, a terminal keeps its list.
  const subjects = dragged.filter(({ from }) => !isDeepStrictEqual(from, destination));
  if (subjects.length === 0) return;
  const targets = await chooseTargets(services, [undefined, subjects], { to: 'move', accepts: () => true });
  if (destination.collection !== 'active') return moveTo(services, targets, destination.collection);
  const list = 'list' in destination ? destination.list : await askList(services);
  if (list === undefined) return;
  await moveTo(services, targets, 'active');
  // One that comes back from the Archive or the Trash also comes back to its list.
  await setMark(list === null ? targets.filter(({ terminal }) => isActive(terminal)) : targets, 'list', list);
}

export function dragging(services: Services): vscode.TreeDragAndDropController<ShownRow> {
  return {
    dragMimeTypes: [ROWS],
    dropMimeTypes: [ROWS],
    handleDrag: (rows, transfer) => transfer.set(ROWS, new vscode.DataTransferItem(rows.flatMap(draggedOf))),
    handleDrop(row, transfer) {
      const destination = destinationOf(row);
      const dragged = transfer.get(ROWS)?.value;
      if (destination && Array.isArray(dragged)) drop(services, dragged, destination).catch(reportError);
    },
  };
}
