import assert from 'node:assert/strict';
import { validate } from '../../../extension/overview/validate';
import { linesOf } from '../../../webview/terminals/ansi';
import { lastDays } from '../../../webview/usage/totals';

describe('the overview', () => {
  it('reads the colours that a host writes, and leaves no sequence in the text', () => {
    const [line] = linesOf('\x1b[0;4:3;91;58;5;1ma\x1b[0;38;5;58mb\x1b[0;38;2;1;58;3mc\x1b[0;7md\r\n');
    assert.deepEqual(
      line.map(({ text, color, decorations }) => [text, color, ...decorations]),
      [
        ['a', 'var(--vscode-terminal-ansiBrightRed)', 'underline'],
        ['b', 'rgb(95, 95, 0)'],
        ['c', 'rgb(1, 58, 3)'],
        ['d', 'var(--vscode-editor-background)'],
      ],
    );
  });

  it('counts blank lines in a row as one', () => {
    const texts = linesOf('\r\na\r\n\r\n  \r\n\r\nb\r\n').map((line) => line[0]?.text);
    assert.deepEqual(texts, ['a', undefined, 'b']);
  });

  it('counts days back across a month', () => {
    assert.deepEqual(lastDays(3, new Date(2028, 2, 1, 23)), ['2028-02-28', '2028-02-29', '2028-03-01']);
  });

  it('refuses requests that the page may not make', () => {
    validate('answer', { key: 'a', text: 'yes' });
    assert.throws(() => validate('constructor', {}), /no such request/);
    assert.throws(() => validate('close', null), /key must be text/);
    assert.throws(() => validate('answer', { key: 'a', text: 'a\rb' }), /one line/);
    assert.throws(() => validate('preview', { keys: [1] }), /list of at most/);
  });
});
