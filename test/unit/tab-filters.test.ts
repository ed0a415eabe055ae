import assert from 'node:assert/strict';
import { guardAgainstLines } from '../../ptyhost/viewer/tab/line-guard';
import { swapNonce } from '../../ptyhost/viewer/tab/nonce';

const through = (filter, text) => filter(Buffer.from(text, 'latin1')).toString('latin1');

describe("A tab's filters", () => {
  it('swap the nonce in reports, and leave text, forged reports and other bytes alone', () => {
    const output = (nonce) =>
      `\xff own \x1b]633;E;ls;${nonce}\x07\x1b]633;E;rm;guess\x07\x1b]633;E;;${nonce}\x1b\\`;
    assert.equal(through(swapNonce('own', 'of-tab'), output('own')), output('of-tab'));
  });

  it('drop whole lines, but no key, query answer or paste', () => {
    const guard = guardAgainstLines();
    for (const input of ['\r', '\x03', 'y\r', '\x1b[A', '\x1b]11;rgb:0/0/0\x07'])
      assert.equal(through(guard, input), input);
    assert.equal(through(guard, 'source .venv/bin/activate\r'), '');
    assert.equal(through(guard, '\x1b[200~pasted\r'), '\x1b[200~pasted\r');
    assert.equal(through(guard, 'rest of the paste\r'), 'rest of the paste\r');
  });

  it('drop nothing once a person has typed', () => {
    for (const keys of ['l', 'ls ', '\xe6\x97\xa5\xe6\x9c\xac']) {
      const guard = guardAgainstLines();
      assert.equal(through(guard, keys), keys);
      assert.equal(through(guard, 'the rest\r'), 'the rest\r');
    }
  });

  it('keep what follows the lines in the same read', () => {
    const guard = guardAgainstLines();
    assert.equal(through(guard, 'if true; then . env\rfi\r\x1b[I'), '\x1b[I');
    assert.equal(through(guard, 'nvm use\rl'), 'l');
    assert.equal(through(guard, 's -la\r'), 's -la\r');
  });
});
