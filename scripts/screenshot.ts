// Takes docs/images/tabs.png in a real editor. Run `npm run package && npx tsx scripts/screenshot.ts`.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { Editor, launchBrowser } from '../test/support/editor/editor';
import { Server, writeFile } from '../test/support/editor/server';
import { projectRoot } from './run.mjs';

const FILES = {
  'server.js': `const { createServer } = require('node:http');

const started = Date.now();
const uptime = () => Math.round((Date.now() - started) / 1000);

const server = createServer((request, response) => {
  console.log(\`\\x1b[32m200\\x1b[0m GET \${request.url} \\x1b[2mpid \${process.pid}, up \${uptime()} s\\x1b[0m\`);
  response.end();
});

server.listen('shop.sock', () => console.log(\`Listening as pid \${process.pid}\`));
`,
  'visit.js':
    "require('node:http').get({ socketPath: 'shop.sock', path: process.argv[2] }, (it) => it.resume());\n",
};

async function takeScreenshot(editor: Editor): Promise<void> {
  writeFile(join(editor.server.home, '.bashrc'), String.raw`PS1='\[\e[1;34m\]\w\[\e[m\] $ '`);
  const folder = editor.folder('shop', FILES);
  const visit = (path: string) => execFileSync(process.execPath, ['visit.js', path], { cwd: folder });
  await editor.cli('new', '--name', 'docs preview', '--cwd', editor.folder('handbook'));
  const window = await editor.open(folder);
  await window.run(
    async ({ vscode }, file) => void (await vscode.window.showTextDocument(vscode.Uri.file(file))),
    join(folder, 'server.js'),
  );
  await window.newTerminal();
  await window.command('workbench.action.terminal.renameWithArg', { name: 'dev server' });
  await window.enter('node server.js');
  await window.untilText(/Listening/);
  await window.opening(() => window.palette('Holdfast: Split Terminal'));
  await window.enter('node visit.js /before-the-quit');
  await window.untilTabs(/before-the-quit/, /quit\n.*\$$/);
  await editor.untilRestored(1);
  await editor.quitAndRevive(async () => visit('/while-closed'));
  await editor.untilRestored(2);
  await window.focus(1);
  await window.enter('node visit.js /after-the-restart');
  await window.untilTabs(/after-the-restart/, /restart\n.*\$$/);
  await window.command('notifications.clearAll');
  await window.palette('Holdfast: Attach to Terminal…');
  await window.page.getByText('docs preview').waitFor();
  await window.page.screenshot({ path: join(projectRoot, 'docs/images/tabs.png') });
}

async function main(): Promise<void> {
  const browser = await launchBrowser();
  const editor = new Editor(new Server({ settings: { 'workbench.colorTheme': 'Dark Modern' } }), browser);
  try {
    await editor.server.start();
    await takeScreenshot(editor);
  } finally {
    await editor.dispose();
    await browser.close();
  }
}

void main();
