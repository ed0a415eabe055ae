import assert from 'node:assert/strict';
import { splitInput, TRAITS_PROBE } from '../../../ptyhost/screen/reports';
import { Screen } from '../../../ptyhost/screen/screen';
import { DEFAULT_TRAITS, mergeTraits } from '../../../ptyhost/screen/traits';

function split(input) {
  const { parts, rest } = splitInput(Buffer.from(input, 'latin1'));
  return [...parts.map(({ kind, bytes }) => [kind, bytes.toString('latin1')]), rest.toString('latin1')];
}

describe("a viewer's input", () => {
  it('is typed, and never held back, if a key may send it', () => {
    const keys = [
      'a\xff',
      '\x1b',
      '\x1b[',
      '\x1b]',
      '\x1bP',
      '\x1b_',
      '\x1b[A',
      '\x1b[1;2R',
      '\x1b[13;2u',
      '\x1b[<0;1;1M',
    ];
    for (const key of keys) assert.deepEqual(split(key), [['typed', key], '']);
  });

  it('is typed inside a paste', () => {
    const paste = '\x1b[200~\x1b[?1;2c\x1b[I\x1b[201~';
    assert.deepEqual(split(paste), [['typed', paste], '']);
  });

  it('is told apart from focus, hovering and reports, and an unfinished report waits', () => {
    assert.deepEqual(split('a\x1b[I\x1b[<35;1;1Mb\x1bP1+r544e\x1b\\\x1b[?1;2c\x1b]11;rgb:00'), [
      ['typed', 'a'],
      ['passive', '\x1b[I'],
      ['passive', '\x1b[<35;1;1M'],
      ['typed', 'b'],
      ['report', '\x1bP1+r544e\x1b\\'],
      ['sentinel', '\x1b[?1;2c'],
      '\x1b]11;rgb:00',
    ]);
  });

  it('gives traits for every answer to the probe', () => {
    const answers = Screen.create({ columns: 80, rows: 24 }, 0).write(TRAITS_PROBE);
    const { parts } = splitInput(Buffer.concat(answers.map((event) => event.bytes)));
    assert.deepEqual(
      parts.filter((part) => !part.traits),
      [],
    );
    assert.equal(parts.at(-1).kind, 'sentinel');
    const traits = parts.reduce((known, part) => mergeTraits(known, part.traits), {});
    assert.equal(Object.keys(traits.colors).length, 19);
    assert.deepEqual({ ...traits, colors: {} }, { ...DEFAULT_TRAITS, colors: {} });
  });
});
