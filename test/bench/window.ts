import { execFileSync } from 'node:child_process';
import { Editor, launchBrowser } from '../support/editor/editor';
import { Server } from '../support/editor/server';
import { ROOT } from '../support/sandbox';

const SETTINGS = { 'terminal.integrated.scrollback': 10_000, 'terminal.integrated.confirmOnKill': 'never' };

let packaged = false;

/** Does the work in a real editor with the packaged Holdfast. */
export async function withWindow(work, { showsWebviews = false } = {}) {
  if (!packaged) execFileSync('npm', ['run', 'package'], { cwd: ROOT, stdio: 'ignore' });
  packaged = true;
  const browser = await launchBrowser();
  const editor = new Editor(new Server({ settings: SETTINGS }), browser, { showsWebviews });
  try {
    await editor.server.start();
    const window = await editor.open();
    await editor.untilRestored(1);
    return await work(editor, window);
  } finally {
    await editor.dispose();
    await browser.close();
  }
}
