import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import which from 'which';
import { writeFile } from '../support/editor/server';
import { recordsOf, shareEditor } from '../support/editor/sidebar';
import { eventually } from '../support/eventually';
import { signal, whenDead } from '../support/processes';
import { Sandbox } from '../support/sandbox';
import { connectBySsh } from '../support/sshd';

const MARKUP = '$(bug) **b** [x](command:y)';

describe('The sidebar and its commands', function () {
  let near;
  let far;
  let network;
  const shared = shareEditor(this, async (server) => {
    [near, far] = [new Sandbox(), new Sandbox()];
    network = await connectBySsh(near, far);
    server.environment.PATH = near.env.PATH;
  });
  after(async () => {
    network?.cut();
    for (const box of [near, far]) await box?.dispose();
  });

  const start = (name, folder = 'project', ...command) =>
    shared.editor.cli('new', '--name', name, '--cwd', shared.editor.folder(folder), '--', ...command);
  const untilRecord = (name, expected) =>
    eventually(async () => {
      const record = (await recordsOf(shared.editor))[name];
      assert.deepEqual(record, { ...record, ...expected });
    });

  it('offers the first step, then groups terminals by project and shows their names as text', async () => {
    const { editor, window, sidebar } = shared;
    await sidebar.pane().getByText('Nothing is running').waitFor();
    await window.opening(() =>
      sidebar.pane().locator('.welcome-view').getByRole('button', { name: 'New Terminal' }).click(),
    );
    execFileSync('git', ['init', '-q', '-b', 'topic', editor.folder('api')]);
    await start(MARKUP, 'api', 'sh', '-c', 'echo serving; exec cat');
    await sidebar.until(
      /^project \| 1 running\n bash\n Earlier\napi \| 1 running\n \$\(bug\) \*\*b\*\* \[x\]\(command:y\) \| cat · topic\n Earlier\nLists\nArchive\nTrash$/,
    );
    await sidebar.status('counts').getByLabel('2 running').waitFor();

    assert.ok((await sidebar.tooltip(MARKUP)).startsWith(MARKUP));
    await sidebar.row(MARKUP).click();
    await window.untilText(/serving/);
    await window.palette('Holdfast: Detach Terminal');
    await window.untilTabs(/^\$$/);
    await sidebar.menu(MARKUP, 'Open in Editor Area');
    await eventually(async () =>
      assert.deepEqual((await window.tabs()).map(({ place }) => place).sort(), ['editor', 'panel']),
    );
  });

  it("shows a terminal's text without a tab, and opens its project in a new window", async () => {
    const { editor, window, sidebar } = shared;
    await start('server', 'shop', 'sh', '-c', 'echo serving; exec cat');
    await editor.cli('wait', 'server', '--text', 'serving');
    await sidebar.menu('server', 'Show Text of Terminal');
    await eventually(async () => assert.match(await sidebar.editorText(), /serving/));
    assert.deepEqual(await window.tabs(), []);

    // The new window gets no further than its address.
    const profile = window.page.context();
    const isShop = (url) => url.searchParams.get('folder')?.endsWith('/shop');
    await profile.route(isShop, (route) => route.fulfill({ body: '' }));
    const [opened] = await Promise.all([
      profile.waitForEvent('page'),
      sidebar.menu('shop', 'Open Project in New Window'),
    ]);
    await opened.waitForURL(isShop);
    await opened.close();
  });

  it('marks several terminals at once, and the active tab from the palette', async () => {
    const { window, sidebar } = shared;
    await Promise.all([start('one'), start('two')]);
    await sidebar.until(/^project \| 2 running/);
    await sidebar.menu(['one', 'two'], 'Move to List…');
    await window.pick('New List…');
    await sidebar.answer('Name of the list', 'Review');
    await sidebar.expand('Lists');
    await sidebar.until(/Lists \| 1\n Review \| 2 running\n {2}(one|two) .*\n {2}(one|two) /);

    await window.opening(() => sidebar.row('one').click());
    await window.palette('Holdfast: Change Icon…');
    await sidebar.choose('Choose an icon', 'rocket');
    await window.palette('Holdfast: Change Color…');
    await sidebar.choose('Choose a colour', 'Red');
    await sidebar.row('one').locator('.codicon-rocket').waitFor();
    await sidebar.menu('two', 'Edit Note…');
    await sidebar.answer('Note', 'ask first');
    await sidebar.menu('two', 'Edit Link…');
    await sidebar.answer('Link to', 'command:evil');
    await sidebar.answer('Enter an http', 'https://example.invalid/7');
    await sidebar.inline('two', 'Open Link');
    assert.match(await window.answerDialog('Cancel'), /example\.invalid\/7/);
    await sidebar.menu('two', 'Set Emoji…');
    await window.pick('🔥');
    await sidebar.menu('🔥 two', 'Rename…');
    await sidebar.answer('Name of the terminal', 'three');
    await sidebar.until(/🔥 three \| bash · ask first/);
    await untilRecord('one', { icon: 'rocket', color: 'red', list: 'Review', note: null });
  });

  it('drags terminals to the Archive, the Trash and a list, and back', async () => {
    const { editor, window, sidebar } = shared;
    await Promise.all([start('idle'), start('busy', 'project', 'sleep', '999')]);
    await sidebar.until(/^project \| 2 running/);
    await sidebar.drag('busy', 'Archive');
    assert.match(await window.answerDialog('End and Archive'), /"busy"[\s\S]*sleep/);
    await untilRecord('busy', { collection: 'archived', state: 'sleeping' });
    await sidebar.expand('Archive');
    await sidebar.until(/Archive \| 1\n busy/);
    await sidebar.drag('idle', 'Trash');
    await sidebar.expand('Trash');
    await sidebar.until(/Trash \| 1\n idle \| closed/);
    await sidebar.drag('idle', 'project');
    await sidebar.until(/^project\n idle/);
    await sidebar.drag('busy', 'Lists');
    await window.pick('New List…');
    await sidebar.answer('Name of the list', 'Later');
    await untilRecord('busy', { collection: 'active', list: 'Later' });

    await sidebar.until(/Lists \| 1[\s\S]*Archive\n Empty/);
    await sidebar.menu('busy', 'Archive Terminal');
    await sidebar.until(/Archive \| 1\n busy/);
    await sidebar.inline('busy', 'Restore Terminal');
    await sidebar.until(/Archive\n Empty/);
    await sidebar.menu(['busy', 'idle'], 'Move to Trash');
    await sidebar.until(/Nothing is running here[\s\S]*Trash \| 2/);
    await sidebar.inline('busy', 'Delete Forever');
    await window.answerDialog('Delete Forever');
    await sidebar.until(/Trash \| 1/);
    await window.palette('Holdfast: Empty Trash');
    assert.match(await window.answerDialog('Delete Forever'), /Delete "idle" for ever/);
    await sidebar.pane().getByText('Nothing is running.').waitFor();
    assert.deepEqual(await recordsOf(editor), {});
  });

  it('sleeps, wakes and reopens a terminal, and types its interrupted command only when told to', async () => {
    const { editor, window, sidebar } = shared;
    const id = await start('work');
    await editor.cli('send', id, '--enter', 'echo "ran $((6 * 7))"; sleep 999');
    await sidebar.until(/work \| .*sleep 999/);
    await window.palette('Holdfast: Sleep Terminal');
    await sidebar.choose('Choose a terminal to put to sleep', 'work');
    await window.answerDialog('End and Sleep');
    await sidebar.until(/work \| sleeping/);
    await sidebar.row('work').click();
    await eventually(async () => assert.match(await sidebar.editorText(), /ran 42/));
    await untilRecord('work', { state: 'sleeping' });

    await sidebar.inline('work', 'Wake Terminal');
    await window.untilText(/has not been started again[\s\S]*\$$/);
    await window
      .notification(/was running: .*sleep 999/)
      .getByRole('button', { name: 'Run Again…' })
      .click();
    await untilRecord('work', { program: 'bash' });
    await sidebar.answer('This command was interrupted', 'sleep 998');
    await untilRecord('work', { command: 'sleep 998', interrupted: null });

    await window.palette('Holdfast: Move to Trash');
    await window.answerDialog('End');
    await window.untilTabs();
    await sidebar.until(/Trash \| 1/);
    await window.palette('Holdfast: Reopen Closed Terminal');
    await untilRecord('work', { collection: 'active', state: 'running', viewers: 1 });
  });

  it('saves and restores by name, and cleans up after asking', async () => {
    const { editor, window, sidebar } = shared;
    const [, old] = await Promise.all([start('server', 'api', 'sleep', '999'), start('old')]);
    await editor.cli('close', old);
    await window.palette('Holdfast: Save Terminals…');
    await sidebar.answer('A name for', 'Friday');
    await window.notification('Saved 1 terminal.').waitFor();
    const { pid } = (await recordsOf(editor)).server;
    signal(pid, 'SIGKILL');
    await whenDead(pid);
    await untilRecord('server', { state: 'sleeping' });
    await window.palette('Holdfast: Restore Terminals from Save…');
    await sidebar.choose('Choose what to restore', 'Friday');
    await untilRecord('server', { state: 'running' });

    await window.configure('holdfast.trashDays', 1e-9);
    await eventually(async () => assert.match(await editor.cli('gc', '--dry-run'), /Would delete old/));
    await window.palette('Holdfast: Clean Up…');
    assert.match(await window.answerDialog('Clean Up'), /Delete old from the Trash/);
    await eventually(async () => assert.deepEqual(Object.keys(await recordsOf(editor)), ['server']));
    await window.configure('holdfast.trashDays', undefined);
  });

  it('searches scrollback, goes to the terminal and selects the match in its context', async () => {
    const { editor, window, sidebar } = shared;
    const id = await start(
      'build',
      'api',
      'sh',
      '-c',
      "seq 300; echo 'a $(bug) needle.'; seq 300 400; echo end; exec cat",
    );
    await editor.cli('wait', id, '--text', '400\\s+end');
    await window.palette('Holdfast: Search Terminals…');
    await window.page.getByRole('button', { name: 'Use Regular Expression' }).click();
    await window.page.getByPlaceholder('Search the scrollback').fill('(');
    await window.page.locator('.quick-input-list', { hasText: /regular expression/i }).waitFor();
    await window.page.getByPlaceholder('Search the scrollback').fill('ne+dle');
    await window.pick('a $(bug) needle.');
    await window.untilText(/400\nend/);
    await eventually(async () => {
      const selected = await window.run(({ vscode }) => {
        const [{ document, selection }] = vscode.window.visibleTextEditors;
        return [document.lineAt(selection.start.line - 1).text, document.getText(selection)];
      });
      assert.deepEqual(selected, ['300', 'needle']);
      assert.match(await sidebar.editorText(), /needle/);
    });
  });

  it("warns of the host's problems, and shows the doctor's findings and the logs", async () => {
    const { editor, window, sidebar } = shared;
    await start('kept');
    writeFile(join(editor.server.environment.HOLDFAST_HOME, 'agents/bad.json'), '{');
    await window.palette('Holdfast: Install Agent Integration…');
    await window.notification(/bad\.json is not used/).waitFor();
    await window.page.locator('.quick-input-list', { hasText: 'Gemini CLI' }).waitFor();
    await window.page.keyboard.press('Escape');

    await window.palette('Holdfast: Run Doctor');
    await eventually(
      async () => assert.match(await sidebar.editorText(), /0 failures[\s\S]*! state: .*bad\.json/),
      90_000,
    );
    await sidebar.until(/^project \| 1 running\n kept/);
    await window.palette('Holdfast: Show Host Logs');
    await eventually(async () => {
      const texts = await window.run(({ vscode }) =>
        vscode.workspace.textDocuments.map((each) => each.getText()),
      );
      assert.match(texts.join(), /Z keeper \[\d+\][\s\S]*Z host \[\d+\]/);
    });
  });

  it('installs on an SSH host, opens a terminal there, and shows when it is out of reach', async () => {
    const { window, sidebar } = shared;
    const path = await window.run(() => process.env.PATH);
    assert.equal(which.sync('ssh', { path }), near.path('bin/ssh'), 'Only this ssh knows the test server.');
    await start('near');
    await window.palette('Holdfast: Install on SSH Host…');
    await sidebar.answer('A name from your SSH config', 'far');
    await eventually(
      async () => assert.match(await sidebar.outline(), /far\n Nothing is running there/),
      90_000,
    );
    await window.opening(() => sidebar.inline('far', 'New Terminal'));
    await window.enter('echo "far=$FAR"');
    await window.untilText(/^far=yes$/m);
    await sidebar.until(/far \| 1 running/);

    network.cut();
    await sidebar.until(/^project \| 1 running[\s\S]*far \| unreachable\n Cannot reach far/);
    await sidebar.status('counts').getByLabel('1 running').waitFor();
    await network.mend();
    await sidebar.inline('far', 'Refresh');
    await sidebar.until(/far \| 1 running/);
    await window.configure('holdfast.remoteHosts', undefined);
    await sidebar.row('far').waitFor({ state: 'detached' });
  });

  it('has a walkthrough whose steps run', async () => {
    const { window } = shared;
    const button = window.page.locator('.getting-started-step').getByText('New Terminal');
    // The first time, VS Code shows its own walkthrough whichever was asked for.
    await eventually(async () => {
      await window.command('workbench.action.openWalkthrough', 'holdfast.holdfast#start');
      await button.waitFor({ timeout: 1000 });
    });
    await window.opening(() => button.click());
  });
});
