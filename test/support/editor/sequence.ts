// A seeded sequence of VS Code's own layout actions, then a crash or a reboot.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { eventually } from '../eventually';
import { dragSash, readDesk, untilDesk, untilStored } from './desk';
import type { Editor } from './editor';
import type { EditorWindow } from './window';

const ACTIONS = 9;
const MAX_PANES = 4;
/** An action that Holdfast has not followed by then shows in the result. */
const FOLLOW_MS = 6000;

export async function useAsDefault(window: EditorWindow): Promise<void> {
  await window.command('holdfast.useAsDefault');
  assert.match(await window.run(({ vscode }) => vscode.env.shell), /tab-launcher/);
}

/** What can be done to the active terminal now. More entries make an action likelier. */
async function possibleActions(
  editor: Editor,
  window: EditorWindow,
  below: (limit: number) => number,
  dragsTabs: boolean,
) {
  const tabs = await window.tabs();
  const active = tabs.find((tab) => tab.active);
  const inPanel = tabs.filter(({ place }) => place === 'panel');
  const panes = active?.place === 'panel' ? inPanel.filter(({ group }) => group === active.group).length : 0;
  const run = (name: string, ...args) => window.command(`workbench.action.terminal.${name}`, ...args);
  const rows = window.page.locator('.tabs-list .monaco-list-row');
  const actions = {
    new: [2, () => window.opening(() => run('new'))],
    split: [panes > 0 && panes < MAX_PANES ? 4 : 0, () => window.opening(() => run('split'))],
    drag: [panes > 1 ? 4 : 0, () => dragSash(window, below(panes - 1), below(300) - 150)],
    unsplit: [panes > 1 ? 1 : 0, () => run('unsplit')],
    'move to editor': [panes > 0 && inPanel.length > 1 ? 2 : 0, () => run('moveToEditor')],
    'move right': [
      active?.place === 'editor' ? 2 : 0,
      () => window.command('workbench.action.moveEditorToRightGroup'),
    ],
    close: [panes > 0 && inPanel.length > 1 ? 1 : 0, () => run('kill')],
    select: [tabs.length > 1 ? 2 : 0, () => window.focus(below(tabs.length))],
    'drag tab': [
      dragsTabs && inPanel.length > 1 ? 2 : 0,
      () => rows.nth(below(inPanel.length)).dragTo(rows.nth(below(inPanel.length))),
    ],
    rename: [
      active ? 1 : 0,
      async () => {
        const name = `name ${below(1000)} "$HOME" 🙂`;
        await run('renameWithArg', { name });
        await eventually(async () =>
          assert.ok(
            (await editor.terminals()).some((each) => each.name === name),
            'The name was not kept.',
          ),
        );
      },
    ],
  } as const;
  return Object.entries(actions).flatMap(([name, [weight, act]]) => Array(weight).fill({ name, act }));
}

/** Needs Holdfast as the default terminal. Odd seeds end in a crash, even ones in a reboot. */
export async function runSequence(
  editor: Editor,
  window: EditorWindow,
  seed: number,
  { dragsTabs = false } = {},
): Promise<void> {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: ACTIONS * 3 });
  const below = (limit: number) => numbers.pop() % limit;
  const done: string[] = [];
  try {
    for (let step = 0; step < ACTIONS; step++) {
      const actions = await possibleActions(editor, window, below, dragsTabs);
      const { name, act } = actions[below(actions.length)];
      done.push(name);
      await act();
      await untilStored(editor, window, FOLLOW_MS).catch(({ message }) =>
        done.push(`(not followed: ${message})`),
      );
    }
    const before = await readDesk(editor, window);
    await (seed % 2 ? editor.crash() : editor.reboot());
    await untilDesk(editor, window, before);
  } catch (error) {
    error.message = `After ${done.join(', ')}: ${error.message}`;
    throw error;
  }
}
