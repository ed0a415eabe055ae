import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { enter, storedAgent, whenAgent, whenBound } from '../support/agents';
import { inSandbox } from '../support/sandbox';
import { until } from '../support/until';
import { Model } from './model';
import { SETUPS } from './setups';

const { AGENTS = '', AGENT_PROGRAMS } = process.env;
assert.deepEqual(Object.keys(networkInterfaces()), ['lo'], 'Run these with npm run test:agents.');

/** Agents take an Enter that follows text at once for part of a paste. */
const PASTE_GAP_MS = 500;

class User {
  constructor(box, model, setup) {
    Object.assign(this, { box, model, setup });
  }

  /** Types the agent's command at a prompt. */
  async start(command = this.setup.command) {
    const id = await this.box.cli(['new', '--cwd', 'project']);
    await enter(this.box, id, command);
    await this.whenReady(id);
    return id;
  }

  async whenReady(id) {
    await whenAgent(this.box, id, 'idle');
    await this.box.waitFor(id, this.setup.ready);
  }

  async type(id, text) {
    await until('the agent takes input', async () => {
      await this.box.cli(['send', id, text]);
      return (await this.box.run(['wait', id, '--text', text, '--timeout', '10'])).code === 0;
    });
    await delay(PASTE_GAP_MS);
    await this.box.cli(['send', id, '\r']);
  }

  /** Resolves with the turns that the model was sent before this one. */
  async say(id, word) {
    await this.type(id, `say ${word}`);
    await this.box.waitFor(id, `heard ${word}`);
    await whenAgent(this.box, id, 'done');
    return this.model.historyOf(`say ${word}`).slice(0, -1);
  }

  /** Gemini CLI shows its prompt before it has loaded a conversation, and loses the turns if one is entered. */
  whenShown(id, word) {
    return until('the conversation is loaded', async () => {
      const text = await this.box.cli(['read', id, '--scrollback']);
      return text.split('── Saved').at(-1).includes(`heard ${word}`);
    });
  }

  async rebootAndRestore(...ids) {
    // An agent writes its transcript a moment after the turn, and that is not what is tested.
    await delay(1000);
    await this.box.reboot();
    await this.box.cli(['restore']);
    for (const id of ids) await this.whenReady(id);
  }
}

const EARLIER = ['say word-a', 'heard word-a'];

/** The agents are known to the rc file alone, which puts them in front of everything, as nvm does. */
function withAgent(name, test) {
  return inSandbox(async (box) => {
    const setup = SETUPS[name];
    const model = await new Model().listen();
    try {
      mkdirSync(box.path('project'));
      const variables = Object.entries(setup.prepare(box, model.url)).map(
        ([key, value]) => `${key}=${value}`,
      );
      box.write('.bashrc', `PS1='$ '\nexport PATH="${AGENT_PROGRAMS}:$PATH" ${variables.join(' ')}\n`);
      if (setup.needsIntegration) await box.cli(['integration', 'install', name]);
      await test(new User(box, model, setup), box, model);
    } finally {
      model.close();
    }
  });
}

for (const name of AGENTS.split(',')) {
  describe(`the real ${name}`, () => {
    const test = (title, body) => it(title, withAgent(name, body));

    test('tells its states in order, and goes on with its conversation after a reboot', async (user, box, model) => {
      const id = await user.start();
      const release = model.hold();
      await user.type(id, 'say word-a');
      await whenAgent(box, id, 'working');
      release();
      const { conversationId } = await whenAgent(box, id, 'done');
      assert.equal(await whenBound(box, id), conversationId);

      await user.rebootAndRestore(id);
      await user.whenShown(id, 'word-a');
      assert.deepEqual(await user.say(id, 'word-b'), EARLIER);
      await user.type(id, 'make word-c');
      const asking = await whenAgent(box, id, 'waiting');
      assert.equal(asking.conversationId, conversationId);
      if (name !== 'codex') assert.match(asking.step, /touch word-c/);
      await box.waitFor(id, 'touch word-c');
      // A dialog ignores keys for a moment after it has appeared.
      await until('it is allowed', async () => {
        await box.cli(['send', id, '\r']);
        return (await box.run(['wait', id, '--agent', 'done', '--timeout', '2'])).code === 0;
      });
      assert.ok(existsSync(box.path('project/word-c')));

      await user.type(id, user.setup.quit);
      await until('the shell is back', async () => (await box.info(id)).program === 'bash');
      assert.equal((await box.info(id)).agent, null);
    });

    test('starts with a first prompt, and forks', async (user, box) => {
      if (name === 'gemini') box.env.GEMINI_MODEL = 'gemini-2.5-flash';
      const id = await box.cli(['agent', name, 'say word-a', '--cwd', 'project']);
      await box.waitFor(id, 'heard word-a');
      const { conversationId } = await whenAgent(box, id, 'done');
      await delay(1000);
      const fork = await box.cli(['fork', id]);
      await user.whenReady(fork);
      await user.rebootAndRestore(id, fork);
      await user.whenShown(fork, 'word-a');
      assert.deepEqual(await user.say(fork, 'word-b'), EARLIER);
      await user.whenShown(id, 'word-a');
      assert.deepEqual(await user.say(id, 'word-c'), EARLIER);
      await whenBound(box, fork, conversationId);
    });

    test('A1, A3, A4: two in one folder keep their own conversations, and none that was cleared', async (user, box) => {
      const [first, second] = [await user.start(), await user.start()];
      const abandoned = [];
      for (const [index, id] of [first, second].entries()) {
        await user.say(id, `word-old${index}`);
        abandoned.push(await whenBound(box, id, ...abandoned));
        await user.type(id, user.setup.clear);
        await until(
          'the conversation is left',
          () => storedAgent(box, id).conversationId !== abandoned[index],
        );
      }
      await user.say(first, 'word-a');
      await whenBound(box, first, ...abandoned);

      await user.rebootAndRestore(first);
      await user.whenShown(first, 'word-a');
      assert.deepEqual(await user.say(first, 'word-b'), EARLIER);
      assert.ok(!abandoned.includes((await box.info(second)).agent?.conversationId));
    });

    test('resumes, in its own folder, a conversation that no terminal has on record', async (user, box) => {
      const first = await user.start();
      await user.say(first, 'word-a');
      const conversation = await whenBound(box, first);
      await delay(1000);
      await box.cli(['delete', first, '--yes']);
      const id = await box.cli(['resume', name, conversation]);
      await user.whenReady(id);
      await user.whenShown(id, 'word-a');
      assert.equal((await box.info(id)).cwd, box.path('project'));
      assert.equal((await box.info(id)).agent.conversationId, conversation);
    });

    test('says that a turn was cut off', async (user, box, model) => {
      const id = await user.start();
      await user.say(id, 'word-a');
      model.hold();
      await user.type(id, 'say word-b');
      await until('the model is asked', () => model.historyOf('say word-b'));
      await delay(1000);
      await box.reboot();
      await box.cli(['restore']);
      await box.waitFor(id, 'last turn was cut off');
    });

    if (name === 'opencode') {
      test('never resumes the conversation that the user has switched away from', async (user, box) => {
        const id = await user.start();
        await user.say(id, 'word-a');
        const first = await whenBound(box, id);
        await user.type(id, user.setup.clear);
        await until('the conversation is left', () => storedAgent(box, id).conversationId !== first);
        await user.say(id, 'word-b');
        const second = await whenBound(box, id, first);

        await user.type(id, '/sessions');
        await box.waitFor(id, 'Sessions');
        await user.type(id, 'word-a');
        await until('the conversation is left', () => storedAgent(box, id).conversationId !== second);
        assert.deepEqual(await user.say(id, 'word-c'), EARLIER);
        assert.equal(await whenBound(box, id), first);
      });
    }

    if (name !== 'claude') return;

    test('resumes a conversation that was moved to the background', async (user, box) => {
      const id = await user.start();
      await user.say(id, 'word-a');
      await delay(PASTE_GAP_MS);
      await box.cli(['send', id, '\x1b[D']);
      await box.waitFor(id, 'moved to the background');
      await user.rebootAndRestore(id);
      assert.deepEqual(await user.say(id, 'word-b'), EARLIER);
    });

    test('A2: is not misled by a claude -p that it runs', async (user, box) => {
      const id = await user.start();
      await user.say(id, 'word-a');
      const outer = await whenBound(box, id);
      await user.type(id, `!claude -p 'say'' word-inner' >inner`);
      await until(
        'it has answered',
        () =>
          existsSync(box.path('project/inner')) &&
          readFileSync(box.path('project/inner'), 'utf8').includes('heard'),
      );
      assert.deepEqual((await box.info(id)).conversations, [{ agent: 'claude', id: outer }]);
      await user.rebootAndRestore(id);
      assert.equal(await whenBound(box, id), outer);
    });
  });
}
