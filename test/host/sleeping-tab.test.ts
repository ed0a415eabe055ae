import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TabFile } from '../../ptyhost/client/tab-files';
import { NUDGE_SIGNAL } from '../../ptyhost/protocol/tab-order';
import { enter, storedAgent, whenAgent } from '../support/agents';
import { startsOf, typeFake, withFake } from '../support/fake-agent';
import { signal } from '../support/processes';
import { inSandbox, RUNTIME } from '../support/sandbox';
import { until } from '../support/until';

const WHEEL_UP = '\x1b[<64;10;10M';
const CLICK = '\x1b[<0;10;10M';

/** A tab's viewer, started as the launcher starts it. */
function openTab(box, terminal, more = {}) {
  const order = JSON.stringify({ root: box.folder.root, terminal, ...more });
  return box.tty([process.execPath, join(RUNTIME, 'tab.js'), order, '/bin/bash'], {
    env: { FROM_TAB: 'yes' },
  });
}

const reportOf = (box, tab) => new TabFile(box.folder, tab.pid, 'report').read();

async function lostAgent(box, command) {
  const agent = await typeFake(box, command);
  await box.reboot();
  return agent;
}

async function resumedWith(box, id) {
  await until('it has woken', async () => (await box.info(id)).state === 'running');
  await whenAgent(box, id, 'idle');
  return startsOf(box, id).at(-1).args;
}

describe('the tab of a sleeping terminal', () => {
  it(
    "wakes a shell with the tab's environment, also when its keeper dies, and closes at its exit",
    inSandbox(async (box) => {
      const id = await box.cli(['new']);
      await enter(box, id, 'echo old-$((1+1))');
      await box.waitFor(id, 'old-2');
      await box.cli(['save']);
      await box.reboot();
      const tab = openTab(box, id);
      await tab.shows(/old-2[\s\S]*Saved .*restart or crash ──\n\$$/);
      tab.type('echo tab=$FROM_TAB\r');
      await tab.shows(/tab=yes/);

      await box.cli(['sleep', id]);
      assert.equal(await tab.exited, 0);
      await box.cli(['wake', id]);
      const next = openTab(box, id);
      await next.shows(/put to sleep ──\n\$$/);
      for (const { pid } of (await box.status()).keepers) signal(pid, 'SIGKILL');
      await next.shows(/put to sleep[\s\S]*restart or crash ──\n\$$/);
      next.type('exit 3\r');
      assert.equal(await next.exited, 3);
    }),
  );

  it(
    'offers a command, which Enter runs again and typing replaces with a shell',
    inSandbox(async (box) => {
      const id = await box.start('echo ran >> runs; echo started; cat');
      await box.waitFor(id, 'started');
      await box.reboot();
      const tab = openTab(box, id);
      await tab.shows(/Enter runs bash again/);
      assert.equal(readFileSync(box.path('runs'), 'utf8'), 'ran\n');
      tab.type('\r');
      await until('it has run again', () => readFileSync(box.path('runs'), 'utf8') === 'ran\nran\n');

      await box.reboot();
      const next = openTab(box, id);
      await next.shows(/Enter runs bash again/);
      next.type('e');
      await next.shows(/\$ e$/);
      next.type('cho shell-$((1+1))\r');
      await next.shows(/shell-2/);
      assert.equal(readFileSync(box.path('runs'), 'utf8'), 'ran\nran\n');
    }),
  );

  it(
    'leaves an archived terminal asleep, and starts nothing after holdfast stop',
    inSandbox(async (box) => {
      const id = await box.start('echo kept');
      await box.run(['wait', id, '--exit']);
      await box.cli(['archive', id]);
      const tab = openTab(box, id);
      await tab.shows(/^kept\n.*Saved.*\nThis terminal is archived/);
      await box.cli(['stop']);
      assert.equal(await tab.exited, 0);
      assert.ok(existsSync(box.folder.stopped));
      assert.deepEqual(await box.status(), { host: null, keepers: [] });
    }),
  );

  it(
    'resumes an agent when the countdown ends, whatever is clicked or another extension sends',
    withFake(async (box) => {
      const { id, conversation } = await lostAgent(box);
      const tab = openTab(box, id);
      await tab.shows(/Saved.*\nResuming Fake in \d/);
      tab.type('source .venv/bin/activate\r');
      await tab.shows(/Resuming Fake in [1-3]/);
      tab.type(CLICK);
      assert.deepEqual(await resumedWith(box, id), ['--resume', conversation]);
      assert.equal(tab.emulator.modes.mouseTrackingMode, 'none');
    }),
  );

  it(
    'pauses for scrolling and for Esc, then resumes at Enter or starts a shell at a letter',
    withFake(async (box) => {
      const { id, conversation } = await lostAgent(box);
      const paused = async (key) => {
        const tab = openTab(box, id);
        await tab.shows(/Resuming Fake/);
        tab.type(key);
        await tab.shows(/──\nEnter resumes Fake · typing starts a shell$/);
        assert.equal((await box.info(id)).state, 'sleeping');
        return tab;
      };
      (await paused(WHEEL_UP)).type('\r');
      assert.deepEqual(await resumedWith(box, id), ['--resume', conversation]);

      await box.reboot();
      const tab = await paused('\x1b');
      tab.type('l');
      await tab.shows(/\$ l$/);
      assert.equal(startsOf(box, id).length, 2);
    }),
  );

  it(
    'waits for Enter when agents are not to resume, and for a yes before it gives bypass flags back',
    withFake(async (box) => {
      const { id, conversation } = await lostAgent(box, 'fake --yolo');
      for (const [answer, flag] of [
        ['y', '--yolo'],
        ['\r', '--ask'],
      ]) {
        const tab = openTab(box, id, { resumesAgents: false });
        await tab.shows(/Enter resumes Fake/);
        tab.type('\r');
        await tab.shows(/ran with --yolo/);
        tab.type(answer);
        assert.deepEqual(await resumedWith(box, id), ['--resume', conversation, flag]);
        await until('the flags are stored', () => storedAgent(box, id).process);
        await box.reboot();
      }
    }),
  );

  it(
    'follows a wake from elsewhere',
    withFake(async (box) => {
      const { id } = await lostAgent(box);
      const tab = openTab(box, id, { resumesAgents: false });
      await tab.shows(/Enter resumes Fake/);
      await box.cli(['wake', id, '--shell']);
      await tab.shows(/\n\$$/);
    }),
  );

  it(
    'runs errands for its window: an agent in a new terminal, a fork over it, and one that fails',
    withFake(async (box) => {
      await box.link();
      const id = '0123456789';
      const tab = openTab(box, id, { awaitsErrand: true });
      const send = async (errand, wish) => {
        new TabFile(box.folder, tab.pid, 'errand').write({ id: errand, wish });
        signal(tab.pid, NUDGE_SIGNAL);
        await until('it is done', () => reportOf(box, tab)?.errand?.id === errand);
        return reportOf(box, tab).errand.error?.kind;
      };
      assert.equal(await send('start', { agent: 'fake', cwd: box.home }), undefined);
      const conversation = await until('it is bound', () => storedAgent(box, id)?.conversationId);
      const fork = { terminal: id, agent: 'fake', conversation, fork: true };
      assert.equal(await send('refused', fork), 'StillRunning');
      assert.equal(await send('fork', { ...fork, end: true }), undefined);
      await until('the fork has started', () => startsOf(box, id).length === 2);
      await until('the tab shows it', async () => (await box.info(id)).tabs[0]?.pid === tab.pid);
    }),
  );
});
