import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Screen } from '../../../ptyhost/screen/screen';
import { Reference } from './reference';

const SIZE = { columns: 20, rows: 5 };
const bytesOf = (events, kind) =>
  events.flatMap((event) => (event.kind === kind ? event.bytes.toString('latin1') : [])).join('');
const eventsOf = (output, screen = Screen.create(SIZE, 10)) => screen.write(Buffer.from(output, 'latin1'));

describe('queries', () => {
  for (const [before, query, answer] of [
    ['', '\x1b[c', '\x1b[?1;2c'],
    ['', '\x1b[>c', '\x1b[>0;276;0c'],
    ['', '\x1b[>0q', '\x1bP>|xterm.js(6.1.0-beta.191)\x1b\\'],
    ['', '\x1b[5n', '\x1b[0n'],
    ['a\r\nbc', '\x1b[6n', '\x1b[2;3R'],
    ['x\r\n'.repeat(500), '\x1b[?6n', '\x1b[?5;1R'],
    ['\x1b[?2004h', '\x1b[?2004$p', '\x1b[?2004;1$y'],
    ['', '\x1b[?2026$p', '\x1b[?2026;2$y'],
    ['\x1b[?7l', '\x1b[?7$p', '\x1b[?7;2$y'],
    ['', '\x1b[?31337$p', '\x1b[?31337;0$y'],
    ['\x1b[1;38;2;1;2;3m', '\x1bP$qm\x1b\\', '\x1bP1$r0;1;38;2;1;2;3m\x1b\\'],
    ['\x1b[2;4r', '\x1bP$qr\x1b\\', '\x1bP1$r2;4r\x1b\\'],
    ['', '\x1bP$qconstructor\x1b\\', '\x1bP0$r\x1b\\'],
    ['\x1b[>5u', '\x1b[?u', '\x1b[?5u'],
    ['\x1b[>4;2m', '\x1b[?4m', '\x1b[>4;2m'],
    ['', '\x1b]11;?\x07', '\x1b]11;rgb:1818/1818/1818\x07'],
    ['\x1b]10;#abc\x07', '\x1b]10;?\x1b\\', '\x1b]10;rgb:aaaa/bbbb/cccc\x1b\\'],
    ['', '\x1b]4;196;?;232;?\x07', '\x1b]4;196;rgb:ffff/0000/0000\x07\x1b]4;232;rgb:0808/0808/0808\x07'],
    ['', '\x1b[?996n', '\x1b[?997;1n'],
    ['', '\x1b[18t', '\x1b[8;5;20t'],
    ['', '\x1b[14t', '\x1b[4;85;160t'],
    ['', '\x1b]7501;?\x07', '\x1b]7501;?\x07'],
  ]) {
    it(`answers ${JSON.stringify(query)} once, and takes it out of output`, () => {
      const events = eventsOf(`${before}${query}end`);
      assert.equal(bytesOf(events, 'answer'), answer);
      assert.equal(bytesOf(events, 'output'), `${before}end`);
    });
  }

  it('answers in order, from what it has learned', () => {
    const learned = Screen.create(SIZE, 0);
    learned.learn({ colors: { 11: 'rgb:ffff/ffff/ffff' } });
    learned.learn({ colors: { 10: 'rgb:0000/0000/0000' }, kittyKeyboard: false, primaryAttributes: '62' });
    const events = eventsOf(
      '\x1b]11;?\x07\x1b[?996n\x1b[?u\x1b[6n\x1b[c',
      Screen.restore(learned.checkpoint()),
    );
    assert.equal(bytesOf(events, 'answer'), '\x1b]11;rgb:ffff/ffff/ffff\x07\x1b[?997;2n\x1b[1;1R\x1b[?62c');
  });

  it('claims the kitty keyboard only while the last terminal probed has it', () => {
    const screen = Screen.create(SIZE, 0);
    const answerAfter = (...reports) => {
      for (const traits of [...reports, { secondaryAttributes: '1;2;0' }]) screen.learn(traits);
      return bytesOf(eventsOf('\x1b[?u', screen), 'answer');
    };
    assert.deepEqual([answerAfter({ kittyKeyboard: true }), answerAfter()], ['\x1b[?0u', '']);
  });

  it('leaves to a viewer what only a real terminal knows', () => {
    const strings = ['P+q544e', '_Gi=1,a=q;AAAA', ']52;c;?', ']99;i=a:p=?;', ']1337;Capabilities'];
    for (const query of [...strings.map((body) => `\x1b${body}\x1b\\`), '\x1b[21t', '\x1b[?1;1S']) {
      assert.deepEqual(eventsOf(query), [{ kind: 'question', offset: 0, bytes: Buffer.from(query) }]);
    }
  });
});

describe('the stream', () => {
  it('reports bells and notices at their offsets, and leaves them in output', () => {
    const output = 'a\x07\x1b]9;done\x07\x1b]1337;File=x\x07\xff\xfe.';
    assert.deepEqual(eventsOf(output), [
      { kind: 'output', offset: 0, bytes: Buffer.from(output, 'latin1') },
      { kind: 'bell', offset: 1 },
      { kind: 'osc', offset: 2, code: 9, data: 'done' },
    ]);
  });

  it('drops a string that never ends, and goes on after its terminator', () => {
    let screen = Screen.create(SIZE, 10);
    const chunk = Buffer.alloc(1024 * 1024, 'x');
    eventsOf('\x1b]0;', screen);
    for (let count = 0; count < 21; count++) assert.deepEqual(screen.write(chunk), []);
    assert.ok(screen.checkpoint().length < 5 * chunk.length);
    screen = Screen.restore(screen.checkpoint());
    assert.deepEqual(eventsOf('\x07after', screen), [
      { kind: 'output', offset: 21 * chunk.length + 5, bytes: Buffer.from('after') },
    ]);
    assert.deepEqual([screen.title, screen.settled], ['', screen.offset]);
  });

  it('stays small under huge counts, endless lines, links, marks and combining characters', () => {
    const screen = Screen.create(SIZE, 10);
    eventsOf([...'LMSTIZb@PX'].map((final) => `x\x1b[2147483647${final}`).join(''), screen);
    for (const unit of ['x', '\r\x1b]8;;a\x07b', '\r\x1b]133;A\x07', '\x1b[>1u\x1b[22t', '\u0301']) {
      screen.write(Buffer.from(`e${unit.repeat(300_000 / unit.length)}`));
    }
    while (!screen.park());
    assert.ok(screen.checkpoint().length < 20_000);
  });

  it('gives the same events however junk is cut, and output that ends on a boundary', () => {
    const fragment = fc.constantFrom(
      ...'\x1b\x1b\x1b[]P_X\\\x07\x18\n\r;:?>$ 016cmnpqHJb\x9b\x9c\xe2\x82\xf0\xff\x7f',
      ...[
        '\x1b[',
        '\x1b]0;',
        '\x1b[6n',
        '\x1b\\',
        '\x1b]11;?',
        '\x1b[?1049h',
        '\xc2.',
        '\xc2\x9b',
        '\xc2\x9c',
        '1'.repeat(600),
      ],
    );
    const summary = (events) => ({
      others: events.filter((event) => event.kind !== 'output'),
      output: events.flatMap((event) =>
        event.kind === 'output'
          ? Array.from(event.bytes, (byte, index) => (event.offset + index) * 256 + byte)
          : [],
      ),
    });
    const junk = fc.array(fragment, { maxLength: 60, size: 'max' });
    const property = fc.property(junk, fc.integer({ min: 1, max: 9 }), (fragments, step) => {
      const bytes = Buffer.from(fragments.join(''), 'latin1');
      const screen = Screen.create(SIZE, 10);
      const viewer = new Reference(SIZE, 10);
      const events = [];
      for (let at = 0; at < bytes.length; at += step) {
        const latest = screen.write(bytes.subarray(at, at + step));
        viewer.show(latest);
        assert.equal(viewer.core._inputHandler._parser.currentState, 0);
        events.push(...latest);
      }
      assert.deepEqual(summary(events), summary(Screen.create(SIZE, 10).write(bytes)));
      assert.equal(viewer.said, '');
      assert.deepEqual(new Reference(SIZE, 10).write(screen.snapshot()).visibleRows(), viewer.visibleRows());
    });
    fc.assert(property, {
      seed: Number(process.env.SEED ?? 1),
      numRuns: 300 * Number(process.env.EFFORT ?? 1),
    });
  });
});
