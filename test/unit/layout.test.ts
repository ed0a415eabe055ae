import assert from 'node:assert/strict';
import fc from 'fast-check';
import { inferColumns } from '../../extension/layout/editor-columns';
import { areaOf, stepsToward, sum } from '../../extension/layout/geometry';
import { inferGroups } from '../../extension/layout/panel-groups';

const sizes = (columns, rows = 12) =>
  new Map(Object.entries(columns).map(([name, columns]) => [name, { columns, rows }]));

/** Groups are written as `ab c`, in a panel that is 100 columns wide. */
function infer(groups, before, now, more = {}) {
  const change = {
    groups: groups.split(' ').map((group) => [...group]),
    before: sizes(before),
    now: sizes(now, more.rows),
  };
  return inferGroups({ ...change, area: areaOf({ columns: 100, rows: 12 }), newcomers: [], ...more })
    .map((group) => group.join(''))
    .filter(Boolean)
    .join(' ');
}

describe("inferring the panel's groups", () => {
  const newcomers = [{ terminal: 'c', parent: 'a' }];

  it('tells a split from a new group, also as the tab list appears', () => {
    assert.equal(infer('a', { a: 100 }, { a: 40, c: 40 }, { newcomers }), 'ac');
    assert.equal(infer('a', { a: 100 }, { a: 85, c: 85 }, { newcomers }), 'a c');
    assert.equal(infer('ab', { a: 20, b: 75 }, { a: 30, b: 30, c: 30 }, { newcomers }), 'acb');
    assert.equal(infer('a b', { a: 100, b: 100 }, { a: 100, b: 48, c: 48 }, { newcomers }), 'a bc');
  });

  it('follows several tabs that open at once', () => {
    const both = [...newcomers, { terminal: 'd', parent: 'c' }];
    assert.equal(infer('a', { a: 100 }, { a: 100, c: 48, d: 48 }, { newcomers: both }), 'a cd');
  });

  it('follows a tab that joins or leaves a group', () => {
    assert.equal(infer('a b', { a: 100, b: 100 }, { a: 48, b: 48 }, { wasActive: 'b' }), 'ba');
    assert.equal(infer('ab', { a: 48, b: 48 }, { a: 100, b: 100 }, { wasActive: 'a' }), 'b a');
    assert.equal(
      infer('ab c', { a: 48, b: 48, c: 100 }, { a: 48, b: 100, c: 48 }, { wasActive: 'c' }),
      'b ca',
    );
  });

  it('does not take the first showing of a rebuilt group for a move', () => {
    assert.equal(
      infer('ab c', { a: 100, b: 100, c: 100 }, { a: 48, b: 48, c: 100 }, { wasActive: 'c' }),
      'ab c',
    );
  });

  it('takes neither a sash nor a resized panel for a move', () => {
    assert.equal(infer('ab c', { a: 48, b: 48, c: 100 }, { a: 10, b: 86, c: 100 }), 'ab c');
    assert.equal(infer('a b', { a: 100, b: 100 }, { a: 60, b: 60 }), 'a b');
    assert.equal(infer('a b', { a: 100, b: 100 }, { a: 100, b: 100 }, { rows: 6 }), 'a b');
  });
});

describe('inferring the editor columns', () => {
  const [a, b, c] = ['a', 'b', 'c'].map((id) => ({ id, name: 'bash' }));
  const [idle, active] = [false, true].map((isActive) => ({ label: 'bash', isActive }));

  it('takes the terminal that became active for the one that moved', () => {
    assert.deepEqual(inferColumns({ slots: [[idle, active]], before: [[a]], others: [b, c], touched: [c] }), [
      [a, c],
    ]);
    assert.deepEqual(
      inferColumns({ slots: [[idle], [active]], before: [[a, b]], others: [], touched: [a] }),
      [[b], [a]],
    );
    assert.deepEqual(inferColumns({ slots: [[active]], before: [[a, b]], others: [], touched: [a] }), [[b]]);
  });
});

describe('restoring widths', () => {
  it('brings every pane within four columns of its width', () => {
    const widths = fc.array(fc.integer({ min: 8, max: 120 }), { minLength: 2, maxLength: 6 });
    const check = fc.property(widths, (wanted) => {
      const even = { columns: sum(wanted) / wanted.length, rows: 12 };
      const shares = wanted.map((columns) => areaOf({ columns, rows: 12 }));
      const steps = [
        0,
        ...stepsToward(
          shares,
          wanted.map(() => even),
          'columns',
        ),
        0,
      ];
      return wanted.every(
        (columns, at) => Math.abs(even.columns + 4 * (steps[at + 1] - steps[at]) - columns) < 4,
      );
    });
    fc.assert(check, { seed: 1 });
  });
});
