import assert from 'node:assert/strict';
import { contributes } from '../../package.json';

const wordsOf = (title) => title.toLowerCase().match(/[a-z]+/g);

/** The palette matches the starts of words, in order, with any others between them. */
function matches(typed, title) {
  const left = wordsOf(typed);
  for (const word of wordsOf(title)) if (word.startsWith(left[0])) left.shift();
  return left.length === 0;
}

describe('the palette', () => {
  it('runs the command whose title was typed, although it lists its matches by the alphabet', () => {
    const hidden = contributes.menus.commandPalette.filter(({ when }) => when === 'false');
    const titles = contributes.commands
      .filter(({ command }) => !hidden.some((entry) => entry.command === command))
      .map(({ title }) => title)
      .sort((a, b) => a.localeCompare(b));
    assert.deepEqual(
      titles.map((typed) => titles.find((title) => matches(typed, title))),
      titles,
    );
  });
});
