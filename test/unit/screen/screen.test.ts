import assert from 'node:assert/strict';
import { RESET_MODES } from '../../../ptyhost/screen/reset';
import { Screen } from '../../../ptyhost/screen/screen';
import { assertSame, Reference } from './reference';

const SIZE = { columns: 20, rows: 5 };
const numbered = (from, to) => Array.from({ length: to - from }, (_, line) => `line ${from + line}`);
const lines = (from, to) => `${numbered(from, to).join('\r\n')}\r\n`;

function screenWith(output, scrollback = 100, size = SIZE) {
  const screen = Screen.create(size, scrollback);
  screen.write(Buffer.from(output));
  return screen;
}

const attach = (screen, scrollback = 100) => new Reference(screen.size, scrollback).write(screen.snapshot());
const reborn = (screen) => Screen.restore(screen.checkpoint());

describe('a snapshot', () => {
  it('keeps the margins and a hidden cursor', () => {
    const screen = screenWith('\x1b[2J\x1b[HTOP\x1b[2;4r\x1b[4;1H\x1b[?25l');
    const viewer = attach(screen).write(lines(0, 99));
    assert.deepEqual(viewer.rows(), ['TOP', 'line 97', 'line 98', '', '']);
    assert.equal(viewer.state().hidden, true);
  });

  it('keeps the mouse encoding', () => {
    const { mouse, modes } = attach(screenWith('\x1b[?1002h\x1b[?1006h')).state();
    assert.deepEqual([mouse, modes.mouseTrackingMode], ['SGR', 'drag']);
  });

  it('keeps the kitty stack of each screen', () => {
    const viewer = attach(screenWith('\x1b[>1u\x1b[>3u\x1b[>7u\x1b[<u\x1b[?1049h\x1b[>8u'));
    viewer.write('\x1b[?u\x1b[?1049l\x1b[?u\x1b[<u\x1b[?u');
    assert.equal(viewer.said, '\x1b[?8u\x1b[?3u\x1b[?1u');
  });

  it('keeps what only other terminals track', () => {
    const snapshot = reborn(
      screenWith('\x1b[>4;2m\x1b[?1007l\x1b[?2027h\x1b]4;1;#f00\x07\x1b]12;#010203\x07'),
    ).snapshot();
    const afterReset = snapshot.toString().split('\x1bc')[1];
    for (const kept of [
      '[>4;2m',
      '[?1007l',
      '[?2027h',
      ']4;1;rgb:ffff/0000/0000',
      ']12;rgb:0101/0202/0303',
    ]) {
      assert.ok(afterReset.includes(`\x1b${kept}`), kept);
    }
  });

  it('keeps the title stack', () => {
    const screen = screenWith('\x1b]2;shell\x07\x1b[22;0t\x1b]2;vim\x07');
    assert.equal(attach(screen).state().title, 'vim');
    assert.equal(attach(screen).write('\x1b[23;0t').state().title, 'shell');
    screen.write(Buffer.from('\x1b[23;0t'));
    assert.equal(screen.title, 'shell');
  });

  it('is taken before an unfinished sequence or character', () => {
    for (const [first, second, shown] of [
      ['\x1b[38;2;1', '0;20;30mK', '<f3:660510>K'],
      ['\xe2\x82', '\xac', '€'],
    ]) {
      const screen = reborn(screenWith(Buffer.from(first, 'latin1')));
      assert.deepEqual([screen.offset, screen.settled], [first.length, 0]);
      const viewer = attach(screen);
      viewer.show(screen.write(Buffer.from(second, 'latin1')));
      assert.equal(viewer.state().main.rows[0], shown.padEnd(shown.length + 19, '·'));
    }
  });

  it('follows the Unicode version', () => {
    const textIn = (version) => {
      const screen = Screen.create(SIZE, 0);
      screen.setUnicodeVersion(version);
      screen.write(Buffer.from('✅中文😀X\x1b[8GY'));
      return reborn(screen).text();
    };
    assert.equal(textIn('11'), '✅中文 YX');
    assert.equal(textIn('6'), '✅中文😀XY');
  });

  it('repeats no query, bell, notification or clipboard write', () => {
    const screen = screenWith(
      'a\x07\x1b[6n\x1b]9;note\x07\x1b]777;notify;a;b\x07\x1b]52;c;eA==\x07\x1b]11;?\x07b',
    );
    for (const bytes of [screen.snapshot(), screen.picture(SIZE).bytes, screen.glimpse(SIZE)]) {
      const kinds = Screen.create(SIZE, 0)
        .write(bytes)
        .filter((event) => event.kind !== 'output' && event.code !== 2);
      assert.deepEqual(kinds, []);
      assert.doesNotMatch(bytes.toString(), /\]52;/);
    }
  });

  it('replays command marks on their lines', () => {
    const command = (name, code) =>
      `\x1b]633;A\x07$ \x1b]633;B\x07${name}\r\n\x1b]633;E;${name}\x07\x1b]633;C\x07${lines(0, 6)}\x1b]633;D;${code}\x07`;
    const output = `\x1b]633;P;Cwd=/a\x07${command('true', 0)}${command('false', 1)}`;
    const marksOf = (bytes) => {
      const viewer = new Reference(SIZE, 100);
      const marks = [];
      viewer.terminal.parser.registerOscHandler(633, (data) => {
        const { baseY, cursorX, cursorY } = viewer.terminal.buffer.active;
        return marks.push([data, baseY + cursorY, cursorX]) > 0;
      });
      viewer.write(bytes);
      return marks.filter(([data]) => !data.startsWith('P'));
    };
    const screen = screenWith(output);
    screen.resize({ columns: 30, rows: 8 });
    screen.resize(SIZE);
    assert.deepEqual(marksOf(reborn(screen).snapshot()), marksOf(output));
    assert.match(screen.snapshot().toString(), /633;P;Cwd=\/a/);
  });

  it("can keep the scrollback of a user's own tty", () => {
    const tty = new Reference(SIZE, 100).write(`${lines(0, 7)}$ attach`);
    tty.write(screenWith('one\r\ntwo').snapshot({ keepScrollback: true }));
    assert.deepEqual(tty.rows(), [...numbered(0, 7), '$ attach', 'one', 'two', '', '', '']);
  });
});

describe('the scrollback', () => {
  const log = Array.from(
    { length: 30_000 },
    (_, line) => `\x1b[3${line % 8}m${line}\x1b[m ${'x'.repeat(line % 45)}\r\n`,
  ).join('');

  it('holds the last lines of a flood across blocks, parks and checkpoints', () => {
    const size = { columns: 40, rows: 10 };
    let screen = Screen.create(size, 5000);
    for (let at = 0; at < log.length; at += 50_001) {
      screen.write(Buffer.from(log.slice(at, at + 50_001)));
      if (at % 7 === 0) screen = reborn(screen);
      if (at % 11 === 0) screen.park();
    }
    assertSame(attach(screen, 5000), new Reference(size, 5000).write(log));
    while (!screen.park());
    assert.ok(screen.checkpoint().length < 100_000);
  });

  it('reflows when it is full', () => {
    const screen = screenWith(log, 3000);
    const uninterrupted = new Reference(SIZE, 3000).write(log);
    for (const size of [
      { columns: 13, rows: 9 },
      { columns: 60, rows: 30 },
    ]) {
      screen.resize(size);
      uninterrupted.resize(size);
      assert.deepEqual(attach(reborn(screen), 3000).rows().slice(5), uninterrupted.rows().slice(5));
    }
  });

  it('follows its setting', () => {
    const screen = screenWith(lines(0, 50));
    screen.setScrollback(3);
    screen.setScrollback(100);
    assert.deepEqual(screen.text({ scrollback: true }).split('\n'), numbered(43, 50));
  });

  it('stays cleared', () => {
    const screen = screenWith(`${lines(0, 50)}$ typed`);
    screen.clear();
    screen.write(Buffer.from('!'));
    assert.deepEqual(attach(reborn(screen)).rows(), ['$ typed!', '', '', '', '']);
  });
});

describe('a picture', () => {
  it('is cropped around the cursor, with the modes and the title', () => {
    const screen = screenWith(`${lines(0, 4)}0123456789abc\x1b[?2004h\x1b]2;title\x07`);
    const size = { columns: 10, rows: 2 };
    const viewer = new Reference(size, 100).write(screen.picture(size).bytes);
    const { main, modes, title } = viewer.state();
    assert.deepEqual(
      [viewer.rows(), main.cursor],
      [
        [' 3', '456789abc'],
        [9, 1],
      ],
    );
    assert.deepEqual([modes.bracketedPasteMode, title], [true, 'title']);
  });

  it('scrolls each line in once, whichever screen is shown', () => {
    const screen = screenWith(lines(0, 10));
    const size = { columns: 30, rows: 7 };
    const viewer = new Reference(size, 100).write('earlier\r\n'.repeat(20));
    let mark;
    const show = (output) => {
      screen.write(Buffer.from(output));
      const picture = screen.picture(size, mark);
      mark = picture.mark;
      return viewer.write(picture.bytes).rows().filter(Boolean);
    };
    assert.deepEqual(show(''), numbered(0, 10));
    assert.deepEqual(show(lines(10, 11)), numbered(0, 11));
    assert.deepEqual(show(`${lines(11, 30)}\x1b[?1049hvim`), ['vim']);
    assert.deepEqual(show(`\x1b[?1049l${lines(30, 32)}`), numbered(0, 32));
    assert.deepEqual(show('\x1b[H\x1b[2J\x1b[3Jfresh'), ['fresh']);
  });

  it('turns focus reports on only once', () => {
    const screen = screenWith('\x1b[?1004h');
    const first = screen.picture(SIZE);
    assert.match(first.bytes.toString(), /1004h/);
    assert.doesNotMatch(`${screen.picture(SIZE, first.mark).bytes}${screen.glimpse(SIZE)}`, /1004/);
  });
});

describe('text', () => {
  it('joins wrapped rows and trims blanks', () => {
    const screen = screenWith(`${lines(0, 3)}\x1b[41m${'long '.repeat(6)}\x1b[K\r\n\x1b[m\ta\r\n`);
    assert.equal(screen.text(), `line 2\n${'long '.repeat(6).trim()}\n        a`);
    assert.equal(screen.text({ scrollback: true }), `line 0\nline 1\n${screen.text()}`);
  });

  it('is saved with its colours and no mode', () => {
    const modes = '\x1b[?1049h\x1b[?1003h\x1b[?1004h\x1b[>1u\x1b[?25l';
    const screen = screenWith(
      `${lines(0, 9)}${modes}\x1b[H\x1b[31m\x1b]8;;file:///a\x07red\x1b]8;;\x07\x1b[44m\x1b[K`,
    );
    const saved = screen.coloredText(2);
    assert.equal(saved.replace(/\x1b\[[\d;]*m/g, ''), 'line 3\r\nline 4\r\nred\r\n');
    const { main, pen } = new Reference(SIZE, 0).write(saved).state();
    assert.deepEqual([main.rows[2].slice(0, 7), pen], ['<f1:1>r', '']);
  });
});

describe('a checkpoint', () => {
  it('is refused when it is damaged or of another version', () => {
    const checkpoint = screenWith('text').checkpoint();
    assert.throws(() => Screen.restore(checkpoint.subarray(0, -1)), /damaged/);
    assert.throws(() => Screen.restore(new Uint8Array(3)), /damaged/);
    assert.throws(() => Screen.restore(checkpoint.fill(9, 0, 1)), /version 9/);
  });
});

describe('the reset after a detach', () => {
  it('ends every mode, and leaves the text and the cursor', () => {
    const modes =
      '\x1b[?1h\x1b=\x1b[?1003h\x1b[?1006h\x1b[?2004h\x1b[>1u\x1b[?25l\x1b[4h\x1b[5 q\x1b(0\x1b[31m';
    const clean = new Reference(SIZE, 9).write('one\r\ntwo\x1b7').state();
    for (const more of ['', '\x1b[?1049h\x1b[2;3r\x1b[?6h\x1b[>3ufull']) {
      const tty = new Reference(SIZE, 9).write(`\x1b[1;4rone\r\ntwo${modes}${more}${RESET_MODES}`);
      assert.deepEqual({ ...tty.state(), alternate: clean.alternate }, clean);
    }
  });
});
