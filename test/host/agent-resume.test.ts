import assert from 'node:assert/strict';
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { startAgent } from '../../ptyhost/client/agents';
import { enter, storedAgent, whenAgent, whenBound } from '../support/agents';
import { addManifest, FAKE, startsOf, typeFake, withFake } from '../support/fake-agent';
import { filesHolding, readStored, rewriteRecord, whenStored } from '../support/stored';
import { until } from '../support/until';

async function rebootAndRestore(box, ...flags) {
  await box.reboot();
  await box.cli(['restore', ...flags]);
}

async function lastStart(box, id) {
  await whenAgent(box, id, 'idle');
  return startsOf(box, id).at(-1);
}

async function assertOnlyShell(box, id, note) {
  await box.waitFor(id, note);
  await enter(box, id, 'echo shell-$((1+1))');
  await box.waitFor(id, 'shell-2');
  assert.equal(startsOf(box, id).length, 1);
}

async function quit(box, id) {
  await enter(box, id, 'quit');
  await until('its exit is stored', () => storedAgent(box, id).exitedAt);
}

describe('resuming an agent', () => {
  it(
    'A1: gives three agents in one folder their own conversations, twice',
    withFake(async (box) => {
      const agents = await Promise.all([1, 2, 3].map(() => typeFake(box)));
      for (const starts of [2, 3]) {
        await rebootAndRestore(box);
        for (const { id, conversation } of agents) {
          assert.deepEqual((await lastStart(box, id)).args, ['--resume', conversation]);
          assert.equal(startsOf(box, id).length, starts);
        }
      }
    }),
  );

  it(
    'A2: is not misled by an agent that the agent runs',
    withFake(async (box) => {
      const { id, conversation } = await typeFake(box);
      await enter(box, id, 'nest');
      await box.waitFor(id, 'did nest');
      assert.equal((await box.info(id)).agent.state, 'idle');
      await rebootAndRestore(box);
      assert.equal((await lastStart(box, id)).id, conversation);
    }),
  );

  it(
    'A3: never guesses a conversation that it was not told',
    withFake(async (box) => {
      const id = await box.cli(['new']);
      await enter(box, id, 'fake --mute');
      await until('the agent is stored', () => storedAgent(box, id));
      await box.reboot();
      const { name, resume } = await box.info(id);
      assert.equal(name, 'fake');
      assert.deepEqual(resume, {
        agent: 'fake',
        label: 'Fake',
        conversationId: null,
        bypass: [],
      });
      await box.cli(['restore']);
      await assertOnlyShell(box, id, 'conversation is not known');
    }),
  );

  it(
    'A4: follows a switch, and takes no id that could act on a command line',
    withFake(async (box) => {
      const { id, conversation } = await typeFake(box);
      await enter(box, id, 'clear');
      const next = await whenBound(box, id, conversation);
      await rebootAndRestore(box);
      assert.equal((await lastStart(box, id)).id, next);
      await enter(box, id, 'clear --yolo');
      await box.waitFor(id, 'did clear\\s*$');
      await until('the id is refused', async () => (await box.info(id)).agent.conversationId === null);
      assert.deepEqual(
        (await box.info(id)).conversations.map((each) => each.id),
        [conversation, next],
      );
    }),
  );

  it(
    'A4: starts afresh, and says so, when there is no transcript',
    withFake(async (box) => {
      addManifest(box, 'fake.json', {
        ...FAKE,
        transcripts: { format: 'claude', home: { default: '~/.fake' }, files: ['*.jsonl'] },
      });
      const { id } = await typeFake(box, 'fake --model x');
      await rebootAndRestore(box);
      assert.deepEqual((await lastStart(box, id)).args, ['--model', 'x']);
      await box.waitFor(id, 'has no transcript');
    }),
  );

  it(
    'A5: keeps folder, config and flags but not the prompt, and does not resume without the folder',
    withFake(async (box) => {
      const folder = box.path('a b');
      mkdirSync(folder);
      const { id, conversation } = await typeFake(
        box,
        `cd 'a b'; FAKE_HOME=$PWD/c OTHER=not-kept fake --model x 'do it'`,
      );
      await box.reboot();
      await box.cli(['restore'], { env: { FAKE_HOME: '/elsewhere' } });
      const { args, cwd, FAKE_HOME, FROM_RC } = await lastStart(box, id);
      assert.deepEqual(
        [args, cwd, FAKE_HOME, FROM_RC],
        [['--resume', conversation, '--model', 'x'], folder, `${folder}/c`, 'yes'],
      );
      assert.doesNotMatch(readStored(box, `terminals/${id}/record.json`), /do it|not-kept/);

      rmSync(folder, { recursive: true });
      await rebootAndRestore(box);
      await box.waitFor(id, 'not resumed. Its folder .* is gone');
      assert.equal((await box.info(id)).agent, null);
    }),
  );

  it(
    'A6: starts 40 agents a few at a time, and loses none to a reboot meanwhile',
    withFake(async (box) => {
      const link = await box.link();
      const wish = {
        agent: 'fake',
        cwd: box.home,
        environment: box.env,
        shell: { file: '/bin/bash', args: [] },
      };
      const ids = (await Promise.all(Array.from({ length: 40 }, () => startAgent(link, wish)))).map(
        ({ id }) => id,
      );
      link.close();
      const conversations = await Promise.all(ids.map((id) => whenBound(box, id)));
      const plain = await box.cli(['new']);
      await whenStored(box, `terminals/${plain}/record.json`, plain);
      await box.reboot();

      const restoring = box.run(['restore'], { env: { FAKE_START_MS: '60000' } });
      const again = await until(
        'some have started',
        () => startsOf(box).length > 43 && startsOf(box).slice(40),
      );
      assert.ok(again.length <= 6, `${again.length} started at once`);
      assert.equal((await box.info(plain)).state, 'running');
      await box.reboot();
      await restoring;

      await box.cli(['restore']);
      for (const [index, id] of ids.entries()) {
        await until('it runs', () => storedAgent(box, id).source);
        assert.equal(startsOf(box, id).at(-1).id, conversations[index]);
      }
    }),
  ).timeout(180_000);

  it(
    'A7: leaves an agent ended once the machine has run on',
    withFake(async (box) => {
      const { id } = await typeFake(box);
      await quit(box, id);
      await box.cli(['set', id, '--name', 'settled']);
      await rewriteRecord(box, id, ({ agent }) => ({ agent: { ...agent, exitedAt: Date.now() - 59_000 } }));
      await until('the exit counts', () => storedAgent(box, id) === null);
      await rebootAndRestore(box);
      await assertOnlyShell(box, id, 'Saved');
    }),
  );

  it(
    'A7: runs a conversation once, however many ask',
    withFake(async (box) => {
      const { id, conversation } = await typeFake(box);
      const twin = await typeFake(box, `fake --resume ${conversation}`);
      await box.reboot();
      await Promise.all([box.cli(['restore']), box.cli(['restore']), box.cli(['wake', id])]);
      const [holder, ...others] = (await box.json(['ls'])).filter(({ agent }) => agent);
      assert.deepEqual(others, []);
      await assertOnlyShell(
        box,
        holder.id === id ? twin.id : id,
        `${holder.id} is running that conversation`,
      );
      assert.match((await box.run(['resume', 'fake', conversation])).stderr, /is running that conversation/);
    }),
  );

  it(
    'A8: gives an rc file that reads a line or starts an agent nothing to take',
    withFake(async (box) => {
      const { id, conversation } = await typeFake(box);
      appendFileSync(box.path('.bashrc'), 'read -r line; echo "$line" >>~/taken\nfake\n');
      await rebootAndRestore(box);
      assert.deepEqual((await lastStart(box, id)).args, ['--resume', conversation]);
      assert.equal(readFileSync(box.path('taken'), 'utf8').trim(), '');
    }),
  );

  it(
    'L8: brings back an agent that exited just before the machine went down',
    withFake(async (box) => {
      const { id, conversation } = await typeFake(box);
      await quit(box, id);
      await rebootAndRestore(box);
      assert.equal((await lastStart(box, id)).id, conversation);
    }),
  );

  it(
    'goes on after Ctrl+Z, and leaves a shell when the agent exits or is interrupted',
    withFake(async (box) => {
      const { id } = await typeFake(box);
      await box.cli(['sleep', id]);
      await box.cli(['wake', id]);
      await whenAgent(box, id, 'idle');
      await box.cli(['send', id, '\x1a']);
      await enter(box, id, 'stop');
      await whenAgent(box, id, 'done');
      await box.cli(['send', id, '\x03']);
      await until('the shell is back', async () => (await box.info(id)).program === 'bash');
      await enter(box, id, 'touch from-shell');
      await until('the shell obeys', () => existsSync(box.path('from-shell')));
      await box.cli(['sleep', id]);
      assert.equal((await box.info(id)).resume, null);
    }),
  );

  it(
    'brings bypass flags back only when that is confirmed',
    withFake(async (box) => {
      const { id, conversation } = await typeFake(box, 'fake --yolo');
      await box.reboot();
      assert.deepEqual((await box.info(id)).resume.bypass, ['--yolo']);
      const tty = box.tty(box.command(['restore']));
      await tty.shows(/ran with --yolo/);
      tty.type('y\r');
      await tty.exited;
      assert.deepEqual((await lastStart(box, id)).args, ['--resume', conversation, '--yolo']);
      await rebootAndRestore(box);
      await box.waitFor(id, 'without --yolo');
      assert.deepEqual((await lastStart(box, id)).args, ['--resume', conversation, '--ask']);
      await rebootAndRestore(box);
      assert.deepEqual((await lastStart(box, id)).args, ['--resume', conversation, '--ask']);
    }),
  );

  it(
    'stores no credential, and does not resume with a flag missing',
    withFake(async (box) => {
      const key = `sk-${'a1B2'.repeat(8)}`;
      const { id } = await typeFake(box, `fake --key ${key}`);
      await box.reboot();
      assert.deepEqual(filesHolding(box, key), []);
      await box.cli(['restore']);
      await assertOnlyShell(box, id, 'held a credential');
    }),
  );

  it(
    'resumes nothing with --fresh or --shell, and never repeats the prompt of a command',
    withFake(async (box) => {
      for (const flag of ['--fresh', '--shell']) {
        const id = await box.cli(['new', '--', box.path('tools/fake'), 'do it']);
        await whenBound(box, id);
        await box.reboot();
        await box.cli(['wake', id, flag]);
        await assertOnlyShell(box, id, '\\$');
      }
    }),
  );
});
