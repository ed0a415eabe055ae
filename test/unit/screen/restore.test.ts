import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { Screen } from '../../../ptyhost/screen/screen';
import { assertSame, Reference } from './reference';
import { frames, pieces, SAVE_ALL, size } from './streams';

const SEED = Number(process.env.SEED ?? 1);
/** Multiplies the number of runs. */
const EFFORT = Number(process.env.EFFORT ?? 1);
/** Few enough for the generated floods to be cut short. */
const STORED_ABOVE = 4;

function placeOf({ at, action }, stream) {
  const place = at % (stream.length + 1);
  return action.atLineStart ? stream.subarray(0, place).lastIndexOf('\n') + 1 : place;
}

/** Writes a stream in chunks, and after each does something to the screen. */
function check(start, scrollback, stream, steps) {
  let screen = Screen.create(start, scrollback);
  const uninterrupted = new Reference(start, scrollback);
  let viewer = new Reference(start, scrollback);
  const attach = () => {
    viewer.write(screen.snapshot());
    assertSame(viewer, uninterrupted);
  };
  const cuts = steps.map((step) => ({ ...step, at: placeOf(step, stream) })).sort((a, b) => a.at - b.at);
  let written = 0;
  for (const { at, action } of [...cuts, { at: stream.length, action: 'none' }]) {
    const events = screen.write(stream.subarray(written, at));
    written = at;
    uninterrupted.show(events);
    viewer.show(events);
    if (action === 'park') while (!screen.park());
    else if (action === 'restore') screen = Screen.restore(screen.checkpoint());
    else if (action === 'reattach') attach();
    else if (action === 'attach') {
      viewer = new Reference(screen.size, scrollback);
      attach();
    } else if (action === 'glimpse') {
      const glimpsed = new Reference(screen.size, 0).write(screen.glimpse(screen.size));
      assert.deepEqual(glimpsed.visibleRows(), uninterrupted.visibleRows());
    } else if (action === 'store') {
      const caughtUp = Screen.restore(screen.checkpoint());
      while (!caughtUp.park());
      const shown = (each) => new Reference(screen.size, 200).write(each.coloredText(STORED_ABOVE));
      assertSame(shown(screen), shown(caughtUp));
    } else if (action !== 'none') for (const each of [screen, uninterrupted, viewer]) each.resize(action);
  }
  assertSame(viewer, uninterrupted);
  attach();
  assert.equal(viewer.said.replace(/\x1b\[[IO]/g, ''), '');
}

const actions = fc.constantFrom('none', 'park', 'restore', 'attach', 'reattach', 'glimpse', 'store');
const steps = (action, maxLength = 14) =>
  fc.array(fc.record({ at: fc.noBias(fc.nat(1_000_000)), action }), { maxLength, size: 'max' });
const streamOf = (piece, maxLength = 60) => fc.array(piece, { maxLength, size: 'max' });

function property(runs, ...arbitraries) {
  fc.assert(
    fc.property(...arbitraries, (start, scrollback, parts, plan) =>
      check(start, scrollback, Buffer.from(SAVE_ALL + parts.flat().join(''), 'latin1'), plan),
    ),
    { seed: SEED, numRuns: runs * EFFORT },
  );
}

describe('a viewer that attaches at any byte agrees with one that saw every byte', () => {
  const short = fc.constantFrom(1, 5, 20, 200);
  const ample = fc.constant(5000);

  it('with margins, modes, charsets, saved cursors and both screens', () => {
    property(120, size, short, streamOf(pieces.saving), steps(actions));
  });

  it('with underlines, links and protected cells', () => {
    property(100, size, short, streamOf(pieces.decorated), steps(actions));
  });

  it('across resizes of lines with gaps', () => {
    property(60, size, ample, streamOf(pieces.reflowingGaps, 40), steps(fc.oneof(actions, size)));
  });

  it('across resizes of lines with wide characters', () => {
    // Narrowing cuts the cursor's line short, which would leave a gap before a wide character.
    const resize = size.map((next) => ({ ...next, atLineStart: true }));
    property(60, size, ample, streamOf(pieces.reflowingWide, 40), steps(fc.oneof(actions, resize)));
  });

  it('after a flood of frames', () => {
    const stream = fc.tuple(streamOf(pieces.decorated, 4), frames, streamOf(pieces.decorated, 2));
    property(12, size, short, stream, steps(fc.constantFrom('none', 'restore'), 3));
  });

  const recordings = join(__dirname, 'recordings');
  for (const file of readdirSync(recordings)) {
    it(`in a recording of ${basename(file, '.gz')}`, () => {
      const stream = gunzipSync(readFileSync(join(recordings, file))).toString('latin1');
      property(3, fc.constant({ columns: 80, rows: 24 }), ample, fc.constant([stream]), steps(actions, 20));
    });
  }
});
