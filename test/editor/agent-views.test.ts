import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFile } from '../support/editor/server';
import { recordsOf, shareEditor } from '../support/editor/sidebar';
import { eventually } from '../support/eventually';
import { FAKE } from '../support/fake-agent';
import { converse, idOf, turn } from '../support/transcripts';

const transcripts = { format: 'claude', home: { default: '~/.fake' }, files: ['projects/*/*.jsonl'] };

describe('Agents in the sidebar and the palette', function () {
  const shared = shareEditor(this, async ({ home, environment }) => {
    cpSync(join(__dirname, '../support/fake-agent.js'), join(home, 'tools/fake'));
    chmodSync(join(home, 'tools/fake'), 0o700);
    environment.PATH = `${join(home, 'tools')}:${environment.PATH}`;
    mkdirSync(environment.HOLDFAST_HOME, { mode: 0o700 });
    writeFile(join(environment.HOLDFAST_HOME, 'agents/fake.json'), JSON.stringify({ ...FAKE, transcripts }));
  });

  const say = (id, line) => shared.editor.cli('send', id, '--enter', line);
  const lastStart = () =>
    JSON.parse(readFileSync(join(shared.editor.server.home, 'starts'), 'utf8').trim().split('\n').at(-1));
  const untilStart = (expected) =>
    eventually(() => assert.deepEqual(lastStart(), { ...lastStart(), ...expected }));

  function writeTranscript(id, prompt) {
    const { editor } = shared;
    const conversation = { id, folder: editor.folder(), home: join(editor.server.home, '.fake') };
    converse('claude', editor.server.home, conversation, [turn(1, { prompt })]);
  }

  /** It obeys the lines of a pipe, since Holdfast takes typing as a sign that the user is there. */
  async function startAgent(name, folder = 'project', flags = '') {
    const { editor } = shared;
    const pipe = join(editor.server.home, `${name}.pipe`);
    execFileSync('mkfifo', [pipe]);
    const script = `exec fake ${flags} 0<>${pipe}`;
    const id = await editor.cli(
      'new',
      '--name',
      name,
      '--cwd',
      editor.folder(folder),
      '--',
      'sh',
      '-c',
      script,
    );
    await editor.cli('wait', id, '--text', 'fake is in');
    return { id, tell: (line) => writeFile(pipe, `${line}\n`) };
  }

  it('shows who waits in the row, badge and status bar, notifies as text, and goes to each in turn', async () => {
    const { window, sidebar } = shared;
    const [first, second] = await Promise.all([startAgent('first'), startAgent('second', 'api')]);
    first.tell('tool Edit invoice.ts');
    await sidebar.until(/first \| working: Edit invoice\.ts/);
    first.tell(`status state=blocked:msg=${btoa('Run [it](command:evil)?')}`);
    const notification = window.notification('first: Fake is waiting for you');
    await notification.waitFor();
    assert.equal(await notification.locator('.notification-list-item-message a').count(), 0);
    await notification.getByRole('button', { name: 'Go to Terminal' }).click();
    await window.untilTabs(/did status/);

    second.tell('status state=blocked');
    await sidebar.status('counts').getByLabel('2 waiting · 2 running').waitFor();
    await sidebar.until(/api \| 1 waiting · 1 running\n second \| waiting/);
    await window.page.locator('.activitybar .badge', { hasText: '2' }).waitFor();
    await window.focus();
    await window.page.keyboard.press('Control+Alt+J');
    await eventually(async () =>
      assert.deepEqual(
        (await window.tabs()).map(({ title, active }) => [title, active]),
        [
          ['first', false],
          ['second', true],
        ],
      ),
    );
    await sidebar.status('counts').click();
    await eventually(async () => assert.ok((await window.tabs())[0].active));
  });

  it('keeps quiet about the terminal in view, until the user turns to an editor', async () => {
    const { window, sidebar } = shared;
    const [front, behind] = await Promise.all([startAgent('front'), startAgent('behind')]);
    const news = sidebar.row('front', sidebar.pane('While You Were Away'));
    front.tell('prompt go');
    await sidebar.until(/front \| working/);
    front.tell('print');
    await news.click();
    await window.untilText(/fake is in/);
    await news.waitFor({ state: 'detached' });
    front.tell('stop');
    await sidebar.until(/front \| done/);
    behind.tell('prompt go\nstop');
    await window.notification('behind: Fake has finished').waitFor();
    assert.equal(await window.notification('front: ').count(), 0);

    front.tell('prompt again');
    await sidebar.until(/front \| working/);
    await window.command('workbench.action.files.newUntitledFile');
    await eventually(async () => {
      front.tell('print');
      await news.waitFor({ timeout: 1000 });
    });
    front.tell('stop');
    await window
      .notification('front: Fake has finished')
      .getByRole('button', { name: 'Go to Terminal' })
      .click();
    await news.waitFor({ state: 'detached' });
  });

  it('tells quietly, on return, what happened meanwhile', async () => {
    const { editor, window, sidebar } = shared;
    const agent = await startAgent('night');
    await sidebar.row('night').click();
    await window.untilTabs(/fake is in/);
    agent.tell('prompt go');
    await sidebar.until(/night \| working/);
    await eventually(async () => assert.match(await editor.cli('recap'), /^Nothing/));
    await window.command('workbench.view.explorer');
    await window.command('workbench.action.files.newUntitledFile');
    await eventually(async () => {
      agent.tell('print');
      assert.match(await editor.cli('recap'), /Unread output/);
    });
    await window.saveLayout();
    await window.leave();
    agent.tell('stop');
    await editor.cli('new', '--name', 'tests', '--', 'sh', '-c', 'sleep 0.2; exit 3');
    await eventually(async () =>
      assert.match(await editor.cli('recap'), /(?=[\s\S]*has finished)(?=[\s\S]*code 3)/),
    );
    await window.load();
    await editor.untilRestored(2);
    await window.untilTabs(/did stop/);
    await sidebar.status('away').getByText('while away').click();
    const away = sidebar.pane('While You Were Away');
    await sidebar.until(/tests \| The process failed with code 3 after/, away);
    await sidebar.until(/night \| Fake has finished/, away);
    await sidebar.status('away').waitFor({ state: 'hidden' });
    await sidebar.inline('tests', 'Mark as Seen', away);
    await sidebar.row('tests', away).waitFor({ state: 'detached' });
    await window.palette('Holdfast: Mark All as Seen');
    await away.getByText('Nothing has happened').waitFor();
  });

  it('starts an agent in a tab, and in the background with a prompt, a worktree and a link', async () => {
    const { editor, window, sidebar } = shared;
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=x', '-c', 'user.email=x@x', ...args], { cwd: editor.folder() });
    git('init', '-q');
    git('commit', '-q', '--allow-empty', '-m', 'Begin');
    await window.palette('Holdfast: New Agent…');
    await window.pick('Fake');
    await window.pick('Start in a Tab');
    await window.untilTabs(/fake is in/);

    await window.palette('Holdfast: New Agent…');
    await window.pick('Fake');
    for (const [option, prompt, text] of [
      ['First Prompt…', 'What the agent starts on', '--fix $(it)'],
      ['New Worktree…', 'Name of its new branch', 'fix-7'],
      ['Link…', 'Link to', 'https://example.invalid/7'],
    ]) {
      await window.pick(option);
      await sidebar.answer(prompt, text);
    }
    await window.pick('Start in the Background');
    await window.notification('has started in the background').waitFor();
    await untilStart({ args: ['--', '--fix $(it)'] });
    await sidebar.until(/^project \| 2 running\n.*\n.*fix-7/);
    const { link, viewers } = (await editor.terminals()).find(({ git }) => git?.branch === 'fix-7');
    assert.deepEqual({ link, viewers }, { link: 'https://example.invalid/7', viewers: 0 });
  });

  it('lists conversations, and resumes and forks them after the due questions', async () => {
    const { editor, window, sidebar } = shared;
    const id = await editor.cli('new', '--name', 'coder', '--cwd', editor.folder());
    await say(id, 'fake --yolo');
    const own = await eventually(async () => (await recordsOf(editor)).coder.conversations[0].id);
    writeTranscript(own, 'Fix the invoice');
    writeTranscript(idOf(1), 'Begun $(zap) elsewhere');
    await sidebar.row('coder').and(window.page.locator('[aria-expanded]')).waitFor();
    await sidebar.expand('coder');
    await sidebar.expand('Earlier');
    await sidebar.until(
      / coder .*\n {2}Fix the invoice \| .*Fake.*big.*\n Earlier\n {2}Begun \$\(zap\) elsewhere .*\nLists/,
    );

    await sidebar.menu('coder', 'Copy Conversation ID');
    await window.page.context().grantPermissions(['clipboard-read']);
    await eventually(async () =>
      assert.equal(await window.run(({ vscode }) => vscode.env.clipboard.readText()), own),
    );

    await sidebar.inline('Fix the invoice', 'Fork Conversation');
    assert.match(await window.answerDialog('Keep the Checks'), /--yolo/);
    await untilStart({ args: ['--resume', own, '--branch', '--ask'] });
    assert.notEqual(lastStart().terminal, id);

    await sidebar.menu('coder', 'Fork Conversation Here');
    await window.answerDialog('End and Fork');
    await window.answerDialog('Skip Them');
    await eventually(() =>
      assert.deepEqual([lastStart().terminal, lastStart().args.includes('--yolo')], [id, true]),
    );

    await window.untilText(new RegExp(`fake is in ${lastStart().id}`));
    await sidebar.until(/^project \| 2 running\n coder \| idle/);
    await sidebar.menu('coder', 'Resume Conversation Here…');
    await sidebar.choose('Choose a conversation to resume here', 'Begun $(zap) elsewhere');
    await window.answerDialog('End and Resume');
    await untilStart({ terminal: id, id: idOf(1) });

    await window.palette('Holdfast: Show Conversation History');
    await sidebar.choose('Choose a conversation to resume', 'Fix the invoice');
    await window.answerDialog('Keep the Checks');
    await untilStart({ id: own, args: ['--resume', own, '--ask'] });
    await eventually(async () => assert.equal((await window.tabs()).length, 3));
  });

  it("edits an agent's config only with consent, and undoes that", async () => {
    const { editor, window } = shared;
    const config = join(editor.server.home, '.gemini/settings.json');
    for (const answer of ['Cancel', 'Install']) {
      await window.palette('Holdfast: Install Agent Integration…');
      await window.pick('Gemini CLI');
      await window.page.locator('.monaco-dialog-box', { hasText: config }).waitFor();
      assert.ok(!existsSync(config));
      await window.answerDialog(answer);
    }
    await eventually(() => assert.match(readFileSync(config, 'utf8'), /SessionStart/));
    await window.palette('Holdfast: Remove Agent Integration…');
    await window.pick('Gemini CLI');
    await window.notification('The hooks are out').waitFor();
    assert.match(await editor.cli('integration', 'status', 'gemini'), /not installed/);
  });
});
