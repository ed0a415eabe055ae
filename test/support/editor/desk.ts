// The layout as the workbench itself has it, which Holdfast can only infer.
import assert from 'node:assert/strict';
import { areaOf, sum } from '../../../extension/layout/geometry';
import { TabFile } from '../../../ptyhost/client/tab-files';
import { stateFolder } from '../../../ptyhost/system/paths';
import { eventually } from '../eventually';
import type { Editor } from './editor';
import type { EditorWindow } from './window';

const TOLERANCE_COLUMNS = 4;

/** `panel` and `editors` list each tab as its terminal's id and its title. */
export async function readDesk({ server }: Editor, window: EditorWindow) {
  const desk = await window.page.evaluate(() => {
    const service = globalThis.terminalService;
    const columns = service._editorGroupsService.getGroups(2);
    return {
      tabs: service.instances.map(({ instanceId, processId, title, cols }) => ({
        instanceId,
        processId,
        title,
        cols,
      })),
      panel: service._terminalGroupService.groups.map((group) =>
        group.terminalInstances.map((each) => each.instanceId),
      ),
      editors: columns.map(({ editors }) =>
        editors.map((each) => each.terminalInstance?.instanceId ?? each.getName()),
      ),
      fronts: columns.map(
        ({ activeEditor }) => activeEditor?.terminalInstance?.instanceId ?? activeEditor?.getName(),
      ),
      shown: service._terminalGroupService.activeInstance?.instanceId,
    };
  });
  const tab = (instance) => desk.tabs.find(({ instanceId }) => instanceId === instance);
  const report = (instance) =>
    new TabFile(stateFolder(server.environment), tab(instance).processId, 'report').read();
  const name = (instance) =>
    tab(instance) ? `${report(instance)?.terminal} ${tab(instance).title}` : instance;
  const each = (groups, read) => groups.map((group) => group.map(read));
  return {
    places: {
      panel: each(desk.panel, name),
      editors: each(desk.editors, name),
      fronts: desk.fronts.map(name),
      shown: name(desk.shown),
    },
    widths: {
      panel: each(desk.panel, (instance) => tab(instance).cols),
      editors: desk.fronts.map((instance) => tab(instance)?.cols ?? 0),
    },
  };
}

/** Waits until the window has these places, then looks at each group for its widths. */
export async function untilDesk(editor: Editor, window: EditorWindow, { places, widths }): Promise<void> {
  const assertNear = (actual: number[], wanted: number[]) =>
    assert.ok(
      wanted.every((columns, at) => Math.abs(columns - actual[at]) <= TOLERANCE_COLUMNS),
      `The widths are ${actual}, not ${wanted}.`,
    );
  const untilWidths = (check) =>
    eventually(async () => {
      const desk = await readDesk(editor, window);
      check(desk);
    });
  await untilWidths((desk) => {
    assert.deepEqual(desk.places, places);
    assertNear(desk.widths.editors, widths.editors);
  });
  for (const [at, wanted] of widths.panel.entries()) {
    if (wanted.length === 1) continue;
    await window.page.evaluate(
      (at) => globalThis.terminalService._terminalGroupService.setActiveGroupByIndex(at),
      at,
    );
    await untilWidths((desk) => assertNear(desk.widths.panel[at], wanted));
  }
}

/** Drags one of the sashes of the group that the panel shows. */
export async function dragSash({ page }: EditorWindow, sash: number, pixels: number): Promise<void> {
  const box = await page.locator('.terminal-group:visible .monaco-sash.vertical').nth(sash).boundingBox();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + pixels, y, { steps: 3 });
  await page.mouse.up();
}

/** Waits until Holdfast has stored the window's groups, with about their widths, and the tabs' names. */
export async function untilStored(editor: Editor, window: EditorWindow, timeoutMs?: number): Promise<void> {
  await eventually(async () => {
    const { places, widths } = await readDesk(editor, window);
    assert.doesNotMatch(JSON.stringify(places), / (sh|node)"/, 'A title is still that of a launcher.');
    const { panel, editors, shown } = JSON.parse(await window.storage()).layout.arrangement;
    const ids = (groups) =>
      groups.map((group) => group.flatMap((name) => /^[0-9a-f]{10}(?= )/.exec(name) ?? []));
    assert.deepEqual(
      [panel.map((panes) => panes.map(({ terminal }) => terminal)), editors, shown],
      [ids(places.panel), ids(places.editors), places.shown?.slice(0, 10)],
    );
    for (const [at, columns] of widths.panel.entries()) {
      // A share is of the group's pixels, and a pane has some beside its columns.
      const areas = columns.map((each) => areaOf({ columns: each, rows: 1 }));
      for (const [pane, { share }] of panel[at].entries())
        assert.ok(
          Math.abs(share - areas[pane] / sum(areas)) < 0.04,
          `The share ${share} is not ${columns[pane]} of ${sum(columns)}.`,
        );
    }
  }, timeoutMs);
}
