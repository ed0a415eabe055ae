import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Journal } from '../../ptyhost/keeper/journal';

const SIZE = { columns: 80, rows: 24 };
const RESIZE = '|';

const textOf = (entries) => entries.map((entry) => (Buffer.isBuffer(entry) ? entry : RESIZE)).join('');

describe("a keeper's journal", () => {
  it('replays exactly what followed the last checkpoint, however late that arrives', () => {
    const step = fc.oneof(
      fc.record({ bytes: fc.oneof(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 20_000 })) }),
      fc.record({ lag: fc.nat(4) }),
      fc.constant('resize'),
    );
    const check = (steps) => {
      const journal = new Journal(SIZE);
      const added = [];
      let kept = 0;
      for (const [at, each] of steps.entries()) {
        if (each.lag === undefined) {
          added.push(each === 'resize' ? SIZE : Buffer.alloc(each.bytes, `${at},`));
          journal.add(added.at(-1));
          continue;
        }
        kept = Math.max(kept, added.length - each.lag);
        const resizes = added.slice(0, kept).filter((entry) => entry === SIZE).length;
        const offset = textOf(added.slice(0, kept)).length - resizes;
        journal.advance({ resizes, offset, size: SIZE }, Buffer.alloc(0));
      }
      assert.equal(textOf(journal.entries), textOf(added.slice(kept)));
    };
    fc.assert(fc.property(fc.array(step, { maxLength: 40, size: 'max' }), check), { seed: 1, numRuns: 300 });
  });

  it('holds many small writes in a few entries', () => {
    const journal = new Journal(SIZE);
    for (let count = 0; count < 10_000; count++) journal.add(Buffer.from('.'));
    assert.equal(journal.entries.length, 1);
  });
});
