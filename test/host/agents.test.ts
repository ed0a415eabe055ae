import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { openConversationIn } from '../../ptyhost/client/agents';
import { enter, storedAgent, whenAgent, whenBound } from '../support/agents';
import { addManifest, FAKE, startsOf, typeFake, withFake } from '../support/fake-agent';
import { signal } from '../support/processes';
import { inSandbox } from '../support/sandbox';
import { filesHolding, storedFiles } from '../support/stored';
import { until } from '../support/until';

const waitingReports = (box) => storedFiles(box).filter((path) => path.startsWith('reporting/reports/'));

describe("an agent's state", () => {
  it(
    'follows its hooks and its status, and is the same under a new host',
    withFake(async (box) => {
      const { id, conversation } = await typeFake(box);
      await enter(box, id, 'tool Edit /src/invoice.ts');
      const working = await whenAgent(box, id, 'working');
      assert.deepEqual([working.step, working.conversationId], ['Edit invoice.ts', conversation]);
      assert.match(await box.cli(['ls']), /AGENT.*\n.* fake working /);

      await enter(box, id, 'status state=working');
      await enter(box, id, `status state=blocked:msg=${btoa('May I?')}`);
      const waiting = await whenAgent(box, id, 'waiting,error');
      assert.equal(waiting.step, 'May I?');
      await until('it is stored', () => storedAgent(box, id).state === 'waiting');
      await box.killHost();
      assert.deepEqual((await box.info(id)).agent, waiting);
      await box.cli(['handoff']);
      assert.deepEqual((await box.info(id)).agent, waiting);
      assert.equal((await box.run(['wait', id, '--agent', 'done', '--timeout', '0.5'])).code, 124);
    }),
  );

  it(
    'is caught up on when it changed with no host, with no prompt on disk meanwhile',
    withFake(async (box) => {
      const { id, conversation } = await typeFake(box);
      const { pid } = storedAgent(box, id).process;
      for (const comeBack of [(host) => signal(host.pid, 'SIGKILL'), () => box.reboot()]) {
        const before = (await box.info(id)).agent.conversationId;
        const { host } = await box.status();
        signal(host.pid, 'SIGSTOP');
        signal(pid, 'SIGUSR2');
        await until('three hooks have run', () => filesHolding(box, '\nend\n').length === 3);
        assert.deepEqual(filesHolding(box, '"prompt"'), []);
        await comeBack(host);
        const { agent, resume } = await box.info(id);
        assert.ok(![conversation, before, null].includes((agent ?? resume).conversationId));
        assert.equal(agent?.state, resume ? undefined : 'done');
        assert.deepEqual(waitingReports(box), []);
      }
    }),
  );

  it(
    'is not that of a headless run',
    withFake(async (box) => {
      const id = await box.cli(['new']);
      await enter(box, id, 'fake -p');
      await box.waitFor(id, 'fake is in');
      assert.equal((await box.info(id)).agent, null);
      await box.cli(['sleep', id]);
      assert.match((await box.run(['wait', id, '--agent', 'done'])).stderr, /has no process/);
    }),
  );
});

describe('starting an agent', () => {
  it(
    'gives it a prompt that stays text and is not stored, a worktree and a link',
    withFake(async (box) => {
      const git = (...args) =>
        execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
          cwd: box.home,
          env: box.env,
        });
      git('init', '-q', 'shop');
      git('-C', 'shop', 'commit', '-q', '--allow-empty', '-m', 'first');
      const prompt = `--yolo '$(touch ran)' {id} $& \n unusual-words`;
      const start = [
        'agent',
        '--cwd',
        'shop',
        '--worktree',
        'fix/tax',
        '--link',
        'https://example.com/1',
        '--',
        'fake',
        prompt,
      ];
      const id = await box.cli(start);
      await whenBound(box, id);
      const [{ args, cwd }] = startsOf(box, id);
      assert.deepEqual([args, cwd], [['--', prompt], box.path('shop.worktrees/fix-tax')]);
      assert.equal((await box.info(id)).link, 'https://example.com/1');
      assert.deepEqual(filesHolding(box, 'unusual-words'), []);

      assert.match((await box.run(start)).stderr, /Cannot make a worktree for fix\/tax: .*already exists/);
      assert.match((await box.run(['agent', 'nobody'])).stderr, /No agent is called "nobody"/);
      assert.match((await box.run(['resume', '--', 'fake', '--yolo'])).stderr, /Invalid conversation/);
      assert.equal((await box.json(['ls'])).length, 1);
    }),
  );

  it(
    'forks with the same flags, and ends what a terminal runs only when told to',
    withFake(async (box) => {
      const { id, conversation } = await typeFake(box, 'fake --model x');
      const fork = await box.cli(['fork', id]);
      const branch = await whenBound(box, fork, conversation);
      assert.deepEqual(startsOf(box, fork)[0].args, ['--resume', conversation, '--branch', '--model', 'x']);

      const wish = { terminal: fork, agent: 'fake', conversation: 'other', environment: box.env };
      await assert.rejects(openConversationIn(await box.link(), wish), { kind: 'StillRunning' });
      assert.match(
        (await box.run(['resume', 'fake', conversation, '--in', fork, '--yes'])).stderr,
        /is running that/,
      );
      assert.equal((await box.info(fork)).agent.conversationId, branch);
      assert.equal(await box.cli(['resume', 'fake', 'other', '--in', fork, '--yes']), fork);
      assert.equal(await whenBound(box, fork, branch), 'other');
      assert.deepEqual(
        (await box.info(fork)).conversations.map((each) => each.id),
        [branch, 'other'],
      );
    }),
  );

  for (const [shell, rc, line] of [
    ['bash', '.bashrc', 'PATH=~/tools:$PATH'],
    ['zsh', '.zshrc', 'PATH=~/tools:$PATH'],
    ['fish', '.config/fish/config.fish', 'set PATH ~/tools $PATH'],
  ]) {
    it(
      `adds a manifest's arguments in ${shell}, though its rc file puts the agent first on PATH`,
      withFake(async (box) => {
        addManifest(box, 'fake.json', { ...FAKE, inject: { args: ['--model', "it's"] } });
        mkdirSync(box.path('.config/fish'), { recursive: true });
        box.write(rc, `${line}\n`);
        box.env.SHELL = `/usr/bin/${shell}`;
        const { id, conversation } = await typeFake(box, 'fake --key k');
        await box.cli(['sleep', id]);
        await box.cli(['wake', id]);
        await whenAgent(box, id, 'idle');
        await enter(box, id, 'quit');
        await until('the shell is back', async () => (await box.info(id)).program === shell);
        await enter(box, id, 'fake </dev/null; fake');
        await whenBound(box, id, conversation);
        await until('all have started', () => startsOf(box, id).length === 4);
        assert.deepEqual(
          startsOf(box, id).map(({ args }) => args.join(' ')),
          ["--model it's --key k", `--resume ${conversation} --model it's --key k`, '', "--model it's"],
        );
      }),
    );
  }
});

describe('manifests and integrations', () => {
  it(
    'reports a bad manifest with its file and field, and loads the others',
    withFake(async (box) => {
      const bad = addManifest(box, 'bad.json', { ...FAKE, name: 'bad', flags: { options: ['model'] } });
      const torn = addManifest(box, 'torn.json', '{\n"format": 1,\n"name"');
      addManifest(
        box,
        'saved.json',
        `\ufeff// mine\r\n${JSON.stringify({ ...FAKE, name: 'saved', program: 'absent' })}\r\n`,
      );
      const { stdout, stderr } = await box.run(['agents', '--json']);
      assert.ok(stderr.includes(`${bad} is not used. flags.options.0: must be a flag`), stderr);
      assert.match(stderr, new RegExp(`${torn} is not used.* line 3`));
      const own = JSON.parse(stdout)
        .slice(6)
        .map(({ name, installed }) => [name, installed]);
      assert.deepEqual(own, [
        ['fake', true],
        ['saved', false],
      ]);
    }),
  );

  it(
    "edits an agent's config through a link, undoes that, and leaves a broken one alone",
    inSandbox(async (box) => {
      const state = async (action) => (await box.json(['integration', action, 'gemini'])).state;
      const path = box.path('.gemini/settings.json');
      assert.deepEqual(
        [await state('status'), await state('install'), await state('uninstall')],
        ['missing', 'installed', 'missing'],
      );
      assert.equal(existsSync(path), false);

      const mine = '\ufeff{\r\n\t// mine\r\n\t"theme": "dark"\r\n}\r\n';
      symlinkSync(box.write('dotfile', mine), path);
      await state('install');
      const { command } = JSON.parse(readFileSync(path, 'utf8').slice(1).replace('// mine', '')).hooks
        .AfterAgent[0].hooks[0];
      const outside = execFileSync('sh', ['-c', `exec 2>&1; ${command}`], {
        env: box.env,
        input: 'x'.repeat(1e6),
      });
      assert.equal(outside.length, 0);
      await state('uninstall');
      assert.deepEqual([readFileSync(path, 'utf8'), lstatSync(path).isSymbolicLink()], [mine, true]);

      box.write('dotfile', '{"theme": ');
      assert.match(
        (await box.run(['integration', 'install', 'gemini'])).stderr,
        /Cannot change .*settings.json: .* line 1/,
      );
      assert.equal(readFileSync(path, 'utf8'), '{"theme": ');
    }),
  );
});
