import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { writeSettings } from '../../ptyhost/client/settings';
import { isOnBattery } from '../../ptyhost/system/desktop';
import { readIfPresent } from '../../ptyhost/system/files';
import { enter, whenAgent } from '../support/agents';
import { GITHUB_TOKEN } from '../support/credentials';
import { typeFake, withFake } from '../support/fake-agent';
import { signal, whenDead } from '../support/processes';
import { inSandbox } from '../support/sandbox';
import { filesHolding, whenStored } from '../support/stored';
import { until } from '../support/until';
import { openWindow } from '../support/window';

/** Starts a terminal that prints whatever `say` is given, escapes included. */
async function startSpeaker(box, name = 'speaker') {
  const id = await box.start(
    'stty -echo; echo ready; while read -r line; do printf "$line"; echo said; done',
    { flags: ['--name', name] },
  );
  await box.waitFor(id, 'ready');
  return { id, say: (text) => box.cli(['send', id, '--enter', '--', text]) };
}

const marked = (command, code) => `\\e]633;E;${command}\\a\\e]633;C\\a\\e]633;D;${code}\\a`;

describe('notifications', () => {
  it(
    'go once, to the focused window, unless the user is looking at that terminal',
    inSandbox(async (box) => {
      const [seen, unseen] = [await startSpeaker(box, 'seen'), await startSpeaker(box, 'unseen')];
      const [front, back] = [
        await openWindow(box, { focused: true, showing: [seen.id] }),
        await openWindow(box, { showing: [unseen.id] }),
      ];
      await seen.say('\\a');
      await box.waitFor(seen.id, 'said');
      await unseen.say('\\e]9;4;1;50\\a\\e]777;notify;Build;passed\\a\\a');
      await until('it is notified', () => front.notifications.length > 0);
      assert.deepEqual(front.notifications, [
        { terminal: unseen.id, message: 'unseen: Build: passed', severity: 'info' },
      ]);
      assert.deepEqual(back.notifications, []);

      await box.killHost();
      const next = await openWindow(box, { focused: true });
      await seen.say('\\e]9;after\\a');
      await until('it is notified', () => next.notifications.length > 0);
      assert.deepEqual(
        next.notifications.map(({ message }) => message),
        ['seen: after'],
      );
    }),
  );

  it(
    'tell of a long command, and not of a short one',
    inSandbox(async (box) => {
      await box.link();
      await writeSettings(box.folder, { longCommandSeconds: 0.5 });
      const window = await openWindow(box, { focused: true });
      await (await startSpeaker(box)).say(marked('quick', 0));
      await box.start("printf '\\e]633;E;make all\\a\\e]633;C\\a'; sleep 1; printf '\\e]633;D;2\\a'; cat", {
        flags: ['--name', 'build'],
      });
      await until('it is notified', () => window.notifications.length > 0);
      assert.equal(window.notifications.length, 1);
      assert.match(window.notifications[0].message, /^build: make all failed with code 2 after \d+ s$/);
    }),
  );

  it(
    'tell of a command whose start reaches the host together with that of its terminal',
    inSandbox(async (box) => {
      const link = await box.link();
      await writeSettings(box.folder, { longCommandSeconds: 0 });
      const window = await openWindow(box, { focused: true });
      await box.create(link, 'cat');
      const { host, keepers } = await box.status();
      signal(keepers[0].pid, 'SIGSTOP');
      const creating = box.create(
        link,
        "printf '\\033]633;C\\a'; : > printed; read line; printf '\\033]633;D;2\\a'; cat",
      );
      await box.cli(['ls']);
      signal(host.pid, 'SIGSTOP');
      signal(keepers[0].pid, 'SIGCONT');
      await until('it has printed', () => existsSync(box.path('printed')));
      signal(host.pid, 'SIGCONT');
      await box.cli(['send', (await creating).id, '--enter', '']);
      await until('it is notified', () => window.notifications.length > 0);
      assert.match(window.notifications[0].message, /failed with code 2/);
    }),
  );

  it(
    "use the desktop's notifier, as text, when no window is focused, and a click goes to the terminal",
    inSandbox(async (box) => {
      box.mock('notify-send', `printf '%s\\n' "$@" > ~/notified; echo default`);
      const speaker = await startSpeaker(box, '<b>$(x)\\074');
      const window = await openWindow(box);
      const revealed = window.next('attention/reveal');
      await speaker.say(`\\e]9;${GITHUB_TOKEN}\\a`);
      assert.deepEqual(await revealed, { terminal: speaker.id });
      assert.equal(
        readFileSync(box.path('notified'), 'utf8').trim().split('\n').at(-1),
        `&lt;b&gt;$(x)\\\\074: ${'*'.repeat(40)}`,
      );
      assert.deepEqual(window.notifications, []);
    }),
  );

  it(
    'wait for a focused window where there is no desktop, and Delete Forever withdraws them',
    inSandbox(async (box) => {
      box.mock(
        'notify-send',
        'case "$*" in *shown*) echo $$ > ~/shown; exec sleep 999;; esac; echo >> ~/refused; exit 1',
      );
      const speakers = [
        await startSpeaker(box, 'shown'),
        await startSpeaker(box, 'deleted'),
        await startSpeaker(box, 'kept'),
      ];
      for (const { say } of speakers) await say('\\a');
      const read = (name) => (existsSync(box.path(name)) ? readFileSync(box.path(name), 'utf8') : '');
      await until('all were tried', () => read('shown') && read('refused').length === 2);
      for (const name of ['shown', 'deleted']) await box.cli(['delete', name, '--yes']);
      await whenDead(Number(read('shown')));
      const window = await openWindow(box, { focused: true });
      assert.deepEqual(
        window.notifications.map(({ message }) => message),
        ['kept: The bell rang'],
      );
    }),
  );
});

describe('an agent', () => {
  it(
    'is notified of once for each state, also under a new host',
    withFake(async (box) => {
      const { id } = await typeFake(box);
      const window = await openWindow(box, { focused: true });
      await enter(box, id, `status state=blocked:msg=${btoa('May I?')}`);
      await until('it is notified', () => window.notifications.length > 0);
      assert.deepEqual(
        window.notifications.map(({ message, severity }) => [message.replace(/^\w+: /, ''), severity]),
        [['Fake is waiting for you: May I?', 'warning']],
      );
      await box.cli(['handoff']);

      const next = await openWindow(box, { focused: true });
      await box.start("printf '\\a'; cat");
      await until('a later event is notified', () => next.notifications.length > 0);
      await enter(box, id, 'status state=done');
      await until('it has finished', () => next.notifications.length > 1);
      assert.deepEqual(
        next.notifications.map(({ message }) => message.replace(/^\w+: /, '')),
        ['The bell rang', 'Fake has finished'],
      );
    }),
  );

  it(
    'has no unread output for redrawing itself between turns',
    withFake(async (box) => {
      const { id } = await typeFake(box);
      await enter(box, id, 'stop');
      await whenAgent(box, id, 'done');
      await box.cli(['recap', '--clear']);
      await enter(box, id, 'redraw');
      await box.waitFor(id, 'redrawn');
      assert.match(await box.cli(['recap']), /^Nothing/);
    }),
  );

  it(
    'holds off idle sleep while it works, on mains power',
    withFake(async function (box) {
      if (await isOnBattery()) this.skip();
      box.mock('systemd-inhibit', 'echo "$$ $1" > ~/lease; exec sleep 999');
      const { id } = await typeFake(box);
      await enter(box, id, 'prompt go');
      const [, holder] = await until('a lease is held', () =>
        /^(\d+) --what=idle/.exec(readIfPresent(box.path('lease'))),
      );
      await enter(box, id, 'stop');
      await whenDead(holder);
    }),
  );
});

describe('while you were away', () => {
  it(
    'takes no running command for ended when the host changes',
    inSandbox(async (box) => {
      const id = await box.cli(['new']);
      await enter(box, id, "printf '\\e]633;E;as entered\\a\\e]633;C\\a'; sleep 999");
      await whenStored(box, `terminals/${id}/record.json`, 'as entered');
      await (await box.link()).request('terminal/clear', { terminal: id });
      await box.cli(['handoff']);
      await until('the new host has looked', async () => (await box.info(id)).command === 'sleep 999');
      assert.deepEqual(
        (await box.json(['recap'])).flatMap(({ happenings }) => happenings),
        [],
      );
    }),
  );

  it(
    'tells what happened since a person looked, also after a reboot, with credentials masked',
    inSandbox(async (box) => {
      const { id, say } = await startSpeaker(box);
      await say(marked('make\\\\x3b true', 0) + marked(`curl ${GITHUB_TOKEN}`, 7));
      await whenStored(box, `terminals/${id}/unseen.json.spare`, 'curl');
      assert.deepEqual(filesHolding(box, GITHUB_TOKEN), []);
      await box.reboot();
      assert.match(
        await box.cli(['recap']),
        /^speaker .*\n {2}make; true finished after 0 s .*\n {2}curl \*+ failed with code 7 .*\n {2}Unread output$/,
      );
      await openWindow(box, { focused: true, showing: [id] });
      assert.deepEqual(await box.json(['recap']), []);
    }),
  );

  it(
    'follows a shell that has no marks, and counts an attach as seeing it',
    inSandbox(async (box) => {
      const id = await box.cli(['new']);
      await box.cli(['send', id, '--enter', 'head -n 1']);
      await until('it runs', async () => (await box.info(id)).command === 'head -n 1');
      await box.cli(['send', id, '--enter']);
      await until('it has ended', async () => /head -n 1 ended after/.test(await box.cli(['recap', id])));
      await box.attach(id).shows(/head/);
      assert.deepEqual(await box.json(['recap']), []);
    }),
  );

  it(
    'holdfast watch streams events through a change of host',
    inSandbox(async (box) => {
      const { id, say } = await startSpeaker(box);
      const tty = box.tty(box.command(['watch']), { columns: 300 });
      const types = () =>
        tty.lines
          .filter(Boolean)
          .map((line) => JSON.parse(line))
          .filter((event) => event.id === id)
          .map(({ type }) => type);
      const hears = (text, type) =>
        until(`it hears of the ${type}`, async () => types().includes(type) || void (await say(text)));
      await hears(marked('ls', 0), 'command');
      await box.cli(['handoff']);
      await hears('\\a', 'alert');
      await box.cli(['delete', id, '--yes']);
      await tty.shows(/"delete"/);
      assert.deepEqual([...new Set(types())], ['command', 'alert', 'exit', 'delete']);
    }),
  );
});

describe('mains power', () => {
  it(
    "is told from the machine's own battery, and not from a mouse's",
    inSandbox(async (box) => {
      const supply = (name, files) => {
        mkdirSync(box.path(`power/${name}`), { recursive: true });
        for (const [file, value] of Object.entries(files)) box.write(`power/${name}/${file}`, `${value}\n`);
        return isOnBattery(box.path('power'));
      };
      assert.equal(await isOnBattery(box.path('power')), false);
      assert.equal(await supply('mouse', { status: 'Discharging', scope: 'Device' }), false);
      assert.equal(await supply('BAT0', { status: 'Charging' }), false);
      assert.equal(await supply('BAT0', { status: 'Discharging' }), true);
    }),
  );
});
