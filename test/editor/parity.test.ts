import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { useEditor } from '../support/editor/editor';
import { eventually } from '../support/eventually';

/** Draws a little of everything, then records every byte of input, with mouse, focus and paste reports on. */
const PROGRAM = String.raw`
stty raw -echo
printf '\033[H\033[2J\033[38;2;1;2;3;4:3mR\033[m✅中\033]8;;https://example.invalid\aL\033]8;;\a\r\n'
printf '\033]0;its title\a\033[5 q\033]9;4;1;42\a\a\033[?1000h\033[?2004h\033]11;?\033\\\033[6nready'
exec cat > "$1"
`;

/** What the active tab shows and knows. */
function observe(window) {
  return window.page.evaluate(async () => {
    const instance = globalThis.terminalService.activeInstance;
    const { raw } = instance.xterm;
    const line = raw.buffer.active.getLine(raw.buffer.active.baseY);
    const cells = [0, 1, 3, 5].map((column) => line.getCell(column));
    const found = await instance.xterm.findNext('ready', {});
    return {
      cells: cells.map((cell) => [
        cell.getChars(),
        cell.getWidth(),
        cell.getFgColor(),
        cell.extended.underlineStyle,
      ]),
      link: raw._core._oscLinkService.getLinkData(cells[3].extended.urlId)?.uri,
      sequence: instance.sequence,
      progress: instance.progressState,
      modes: raw.modes,
      cursor: raw._core.coreService.decPrivateModes.cursorStyle,
      selection: found && raw.getSelection(),
    };
  });
}

describe('Beside an ordinary tab, a Holdfast tab', function () {
  const start = useEditor(this);

  it('shows the same, and sends the same bytes for keys, clicks, pastes and queries', async () => {
    const editor = await start();
    const folder = editor.folder('project', { program: PROGRAM });
    const window = await editor.open();
    await editor.untilRestored(1);
    const exercise = async (file) => {
      await window.enter(`sh program ${file}`);
      await window.untilText(/ready/);
      await eventually(() => assert.match(readFileSync(join(folder, file), 'latin1'), /R$/));
      // Escape would go to a notification.
      await window.command('notifications.clearAll');
      for (const key of [
        'Alt+x',
        'Control+a',
        'Control+c',
        'Control+z',
        'Shift+Tab',
        'ArrowUp',
        'Escape',
        'F2',
      ]) {
        await window.page.keyboard.press(key);
      }
      // The legacy encoding of a far column is not UTF-8.
      await window.page
        .locator('.xterm.focus .xterm-screen')
        .first()
        .click({ position: { x: 850, y: 40 } });
      await window.page.evaluate(() =>
        globalThis.terminalService.activeInstance.xterm.raw.paste('one\ntwo é'),
      );
      const input = await eventually(() => {
        const bytes = readFileSync(join(folder, file), 'latin1');
        assert.ok(bytes.endsWith('\x1b[201~'));
        return bytes;
      });
      return { input, ...(await observe(window)) };
    };
    await window.configure('terminal.integrated.tabs.enabled', false);
    await window.opening(() => window.command('workbench.action.terminal.new'));
    const ordinary = await exercise('ordinary');
    await window.newTerminal();
    assert.deepEqual(await exercise('ours'), ordinary);
    assert.match(ordinary.input, /\x1b\[M [\x80-\xff]/);
    assert.deepEqual([ordinary.link, ordinary.selection], ['https://example.invalid', 'ready']);
  });
});
