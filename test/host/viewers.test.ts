import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { writeSettings } from '../../ptyhost/client/settings';
import { assertCounts } from '../support/counter';
import { signal } from '../support/processes';
import { inSandbox } from '../support/sandbox';
import { until } from '../support/until';

/** Logs each SIGWINCH, and prints its size for each line that it reads. */
const SIZER = `trap 'echo winch >> winches' WINCH; : > winches; stty -echo; echo ready; while :; do read line && echo "$line $(stty size)"; done`;
/** Prints a query for each line that it reads, then all that came back before a dot. */
const asker = (query) =>
  `stty -echo -icanon; echo ready; while read -r round; do printf '${query}'; read -r -d c a; echo "$round \${a//$'\\e'/E}c"; done`;
const answerColour = (tty, colour) =>
  tty.emulator.parser.registerOscHandler(
    11,
    (data) => data === '?' && !tty.emulator.input(`\x1b]11;rgb:${colour}\x1b\\`, false),
  );

async function attached(box, id, options = {}) {
  const tty = box.attach(id, options);
  options.prepare?.(tty);
  await tty.shows(/ready/);
  return tty;
}

describe('viewers', () => {
  it(
    'S6: attaching, at any size, never resizes the program',
    inSandbox(async (box) => {
      const id = await box.start(SIZER);
      for (const [columns, rows] of [
        [120, 30],
        [80, 30],
        [200, 50],
      ]) {
        const tty = await attached(box, id, { columns, rows });
        await box.killHost();
        tty.type('\x1b[I\x1c');
        await tty.exited;
      }
      await box.cli(['send', id, '--enter', 'size']);
      await box.waitFor(id, 'size 30 120');
      assert.equal(readFileSync(box.path('winches'), 'utf8'), '');
    }),
  );

  it(
    'lose no line when a resize crosses a paint',
    inSandbox(async (box) => {
      const id = await box.start('stty -echo; seq -f "line %g" 100; echo ready; cat');
      const tty = await attached(box, id, {
        prepare(tty) {
          // The first paint is on its way, and the tty shrinks before it has drawn it.
          const first = tty.pty.onData(() => {
            first.dispose();
            tty.resize(120, 10);
            tty.type('typed\r');
          });
        },
      });
      await tty.shows(() => tty.lines.length === 102 && tty.lines.at(-1) === 'typed');
      assertCounts(tty.lines.join('\n'));
    }),
  );

  it(
    'may type on while another terminal floods, which loses no line for giving way',
    inSandbox(async (box) => {
      const tty = await attached(box, await box.start('echo ready; cat'));
      const typing = setInterval(() => tty.type('x'), 20);
      try {
        const flood = await box.start(`seq -f "line %g ${'.'.repeat(100)}" 9000; echo END; cat`);
        await box.waitFor(flood, 'END');
        assertCounts(await box.cli(['read', flood, '--scrollback']));
      } finally {
        clearInterval(typing);
      }
    }),
  );

  it(
    'V2: the viewer last typed in sets the size, and the other shows a cropped picture',
    inSandbox(async (box) => {
      const id = await box.start(SIZER);
      const [wide, narrow] = [
        await attached(box, id, { columns: 100, rows: 20 }),
        await attached(box, id, { columns: 40, rows: 10 }),
      ];
      wide.type(`${'w'.repeat(60)}\r`);
      await wide.shows(/^w{60} 20 100$/m);
      await narrow.shows(/^ready\nw{40}$/);
      narrow.type('narrow\r');
      await Promise.all([narrow.shows(/narrow 10 40/), wide.shows(/narrow 10 40/)]);

      wide.resize(90, 25);
      narrow.resize(50, 12);
      await until('the leader has resized it', async () => (await box.info(id)).size.columns === 50);
      await box.killHost();
      await until('both are back', async () => (await box.info(id)).viewers === 2);
      narrow.resize(60, 12);
      await until('it still leads', async () => (await box.info(id)).size.columns === 60);
    }),
  );

  it(
    'a read-only viewer neither types nor resizes',
    inSandbox(async (box) => {
      const id = await box.start(SIZER);
      const tty = await attached(box, id, { flags: ['--read-only'] });
      tty.resize(70, 15);
      tty.type('intruder\r\x1c');
      await tty.exited;
      await box.cli(['send', id, '--enter', 'owner']);
      await box.waitFor(id, '^ready\\nowner 30 120$');
    }),
  );

  it(
    'S8: a query gets one answer, in order, with no viewer, one, two and a stopped one',
    inSandbox(async (box) => {
      const id = await box.start(asker('\\e]11;?\\a\\e[6n\\e[c'));
      await box.waitFor(id, 'ready');
      const ask = async (round, colour) => {
        await box.cli(['send', id, '--enter', round]);
        await box.waitFor(id, `^${round} E\\]11;rgb:${colour}(E\\\\)?E\\[\\d+;1RE\\[\\?[\\d;]+c$`);
      };
      await ask('none', '[^E]+?');
      const prepare = (tty) => answerColour(tty, '1212/3434/5656');
      const first = await attached(box, id, { prepare });
      first.type('typed\r');
      await box.waitFor(id, '^typed ');
      await ask('one', '1212/3434/5656');
      await attached(box, id, { prepare });
      await ask('two', '1212/3434/5656');
      signal(first.pid, 'SIGSTOP');
      await ask('stopped', '1212/3434/5656');
      await box.killHost();
      await ask('replayed', '1212/3434/5656');

      await box.reboot();
      await box.cli(['restore']);
      await box.waitFor(id, 'Saved.*\\nready');
      await ask('rebooted', '1212/3434/5656');
    }),
  );

  it(
    'S8: a query that the host does not know goes to one viewer, whose answer is not overtaken',
    inSandbox(async (box) => {
      const id = await box.start(asker('\\eP+q544e\\e\\\\\\e[c'));
      const prepare = (tty) =>
        tty.emulator.parser.registerDcsHandler({ intermediates: '+', final: 'q' }, () => {
          tty.emulator.input('\x1bP1+r544e=78\x1b\\', false);
          return true;
        });
      const [tty] = [await attached(box, id, { prepare }), await attached(box, id, { prepare })];
      tty.type('asked\r');
      await tty.shows(/^asked EP1\+r544e=78E\\E\[\?[\d;]+c$/m);
    }),
  );

  it(
    'S8: a repaint repeats no bell, notification or clipboard write',
    inSandbox(async (box) => {
      const id = await box.start("printf '\\a\\e]9;note\\a\\e]777;notify;a;b\\a\\e]52;c;aGk=\\aready'; cat");
      await box.waitFor(id, 'ready');
      let bells = 0;
      const tty = await attached(box, id, { prepare: ({ emulator }) => emulator.onBell(() => bells++) });
      assert.equal(bells, 0);
      assert.doesNotMatch(tty.bytes.toString(), /\x1b\](9;note|777|52)/);
    }),
  );

  it(
    'S1, S2, S4: margins, modes and unfinished sequences outlive a reattach and a host',
    inSandbox(async (box) => {
      const before = '\\e[2J\\e[Hready\\e[2;4r\\e[4;1H\\e[?25l\\e[?1002h\\e[?1006h\\e[38;2;1';
      const id = await box.start(
        `stty -echo; printf '${before}'; read; printf '0;20;30m\\xe2\\x82'; read; printf '\\xac\\n'; seq 2; read`,
      );
      await box.waitFor(id, 'ready');
      await box.cli(['send', id, '--enter']);
      await box.killHost();
      const tty = await attached(box, id);
      tty.type('\r');
      await tty.shows(/^ready\n1\n2$/);
      assert.equal(tty.emulator.modes.mouseTrackingMode, 'drag');
      const { active } = tty.emulator.buffer;
      assert.equal(
        active
          .getLine(active.baseY + 1)
          .getCell(0)
          .getFgColor(),
        0x0a141e,
      );
      assert.ok(tty.bytes.includes('€'));
    }),
  );

  it(
    'bytes that are not UTF-8 pass through in both directions',
    inSandbox(async (box) => {
      const id = await box.start("stty raw -echo; echo ready; head -c 3 | tee got; echo ' back'; read");
      const tty = await attached(box, id);
      const bytes = Buffer.from([0xff, 0xc3, 0x28]);
      tty.type(bytes);
      await tty.shows(/back/);
      assert.deepEqual(readFileSync(box.path('got')), bytes);
      assert.ok(tty.bytes.includes(bytes));
    }),
  );

  it(
    'a clear stays cleared through a reattach and a dead host',
    inSandbox(async (box) => {
      const terminal = await box.start('seq 100; printf ready; cat');
      const tty = await attached(box, terminal);
      await (await box.link()).request('terminal/clear', { terminal });
      await tty.shows(() => tty.lines.join() === 'ready');
      await box.killHost();
      assert.equal(await box.cli(['read', terminal, '--scrollback']), 'ready');
    }),
  );

  it(
    'keeps as many lines as the setting says',
    inSandbox(async (box) => {
      await box.link();
      await writeSettings(box.folder, { scrollback: 50 });
      const id = await box.start('seq 500; printf end; cat');
      await box.waitFor(id, 'end');
      assert.equal((await box.cli(['read', id, '--scrollback'])).split('\n').length, 50 + 30);
    }),
  );
});
