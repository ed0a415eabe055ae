import fc from 'fast-check';

const { constantFrom: anyOf, oneof, tuple } = fc;
const between = (min, max) => fc.integer({ min, max });
/** Pieces are strings of bytes. */
const utf8 = (text) => Buffer.from(text).toString('latin1');
const csi = (text) => `\x1b[${text}`;

/** xterm.js restores only the charsets that had been chosen when the cursor was saved. */
export const SAVE_ALL = '\x1b(B\x1b)B\x1b*B\x1b7';

const narrow = anyOf(
  'a',
  'hello',
  'two words ',
  'lqqk#',
  'a line that is long enough to wrap, and more than once',
);
const text = oneof(narrow, anyOf('中', '中文字符', '😀', '✅x', 'é', 'e\u0301', '€').map(utf8));
const lineControl = anyOf('\r\n', '\r\n', '\r\n\r\n\r\n', '\n', '\r', '\t');
const rendition = anyOf(
  ...['', '0', '1', '2;3', '5;7', '8;9;53', '22;27', '31', '42', '93;104', '39', '49', '38;5;200', '48;5;17'],
  ...['38;2;10;20;30', '48:2::1:2:3', '0;1;35'],
).map((params) => csi(`${params}m`));
const decoration = anyOf(
  ...['4m', '4:3m', '21m', '24m', '4;58;5;9m', '4;58;2;1;2;3m', '1"q', '0"q'].map(csi),
  ...['\x1b]8;;https://example.com/a\x1b\\', '\x1b]8;id=x;file:///b\x07'].map(
    (open) => `${open}link\x1b]8;;\x07`,
  ),
);
const drawing = oneof(
  tuple(between(0, 9), between(0, 22)).map(([row, column]) => csi(`${row};${column}H`)),
  tuple(between(0, 4), anyOf(...'ABCDEFG@PXLMSTdIZ')).map(([count, final]) => csi(count + final)),
  anyOf(...['J', '2J', 'K', '1K', '2K', '?K', '?J'].map(csi), '\r\x1b[1J', 'x\x1b[3b'),
  anyOf('\b', '\x1bM', '\x1bD', '\x1bE'),
);
const layout = oneof(
  tuple(between(0, 4), between(0, 8)).map(([top, bottom]) => csi(`${top};${bottom}r`)),
  anyOf(csi('r'), csi('4h'), csi('4l'), csi('20h'), csi('20l'), csi('!p') + SAVE_ALL),
  anyOf('\x1b(0', '\x1b(B', '\x1b)0', '\x1b*A', '\x0e', '\x0f', '\x1bn'),
  tuple(anyOf(6, 7, 7, 45), anyOf('h', 'l')).map(([mode, on]) => csi(`?${mode}${on}`)),
);
const setting = oneof(
  tuple(anyOf(1, 9, 25, 66, 1000, 1002, 1003, 1004, 1006, 1016, 2004, 2026, 2031), anyOf('h', 'l')).map(
    ([mode, on]) => csi(`?${mode}${on}`),
  ),
  anyOf(
    ...['>1u', '>5u', '<u', '<2u', '=3u', '=4;2u', '=1;3u', '3 q', '6 q', '0 q'].map(csi),
    '\x1b=',
    '\x1b>',
  ),
  anyOf('\x1b]0;one\x07', '\x1b]2;two\x1b\\', '\x1b]133;A\x07', '\x1b]633;D;1\x07', '\x07'),
);
const query = anyOf(csi('6n'), csi('c'), csi('?u'), '\x1b]11;?\x07', '\x1bP+q544e\x1b\\', csi('?7$p'));
const broken = anyOf('\x1b[3\x18', '\x1b]0;cut\x1b[m', '\x1b[1\n;2H', '\x1bPq#0\x1b\\', '\x7f', '\x00');
const notUtf8 = anyOf('\xff', '\xe2\x82A', '\x80');

/** xterm swaps the kitty flags on every switch, so a program's switches come in pairs, as here. */
const onAlternateScreen = (piece, modes = [1049, 47]) =>
  tuple(anyOf(...modes), fc.array(piece, { maxLength: 8 })).map(
    ([mode, pieces]) => csi(`?${mode}h`) + SAVE_ALL + pieces.join('') + csi(`?${mode}l`),
  );

/** Enough lines to be skipped, in a pen that only the skipped part sets. */
const flood = (word, most) =>
  tuple(
    rendition,
    between(10, most),
    fc.array(oneof(word, rendition, lineEnd), { minLength: 1, maxLength: 5 }),
  ).map(
    ([pen, count, words]) =>
      pen +
      Array.from({ length: count }, (_, line) => `${line}${words.slice(line % 3).join('')}\r\n`).join(''),
  );
const lineEnd = anyOf('\x1b[m', '\x1b[32m.\x1b[39m', '\x1b(B', '\x1b[K');

const weighted = (...pairs) => oneof(...pairs.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const common = weighted([3, rendition], [2, setting], [1, query], [1, oneof(broken, notUtf8)]);
const tabStops = anyOf('\x1bH', csi('g'), csi('3g'));
const savedCursor = anyOf('\x1b7', '\x1b8', csi('s'), csi('u'));
// xterm.js alone leaves the cursor hidden after a full reset.
const fullReset = fc.constant(`\x1bc\x1b[?25h${SAVE_ALL}`);
// xterm.js moves the saved cursor here, and one that is off the screen is not restored.
const eraseScrollback = fc.constant('\x1b7\x1b[3J\x1b7');
const fullScreen = (...more) =>
  weighted([8, text], [5, lineControl], [7, common], [5, drawing], [3, layout], ...more);
const reflowing = (word, control) =>
  weighted(
    [8, word],
    [5, control],
    [3, oneof(rendition, setting, decoration)],
    [1, flood(word, 30)],
    [1, onAlternateScreen(oneof(word, drawing), [1049]).map((visit) => `\r\n${visit}`)],
  );

/** Each kind leaves out what meets a limit in docs/screens.md when it is mixed with the rest. */
export const pieces = {
  saving: fullScreen(
    [2, savedCursor],
    [1, oneof(tabStops, fullReset)],
    [1, flood(text, 300)],
    [1, onAlternateScreen(fullScreen([2, savedCursor]))],
  ),
  decorated: fullScreen([4, decoration], [1, flood(text, 300)], [1, eraseScrollback]),
  reflowingGaps: reflowing(narrow, lineControl),
  reflowingWide: reflowing(text, fc.constant('\r\n')),
};

/** Enough frames that are drawn in place for the earlier ones to be skipped. */
export const frames = tuple(
  fc.array(tuple(anyOf('', '\x1b[K', '\x1b[2K'), rendition, anyOf('a', 'ab', utf8('中'), '')), {
    minLength: 1,
    maxLength: 4,
  }),
  between(2, 4),
).map(([rows, period]) => {
  const frame = (count) =>
    rows.map(
      ([erase, pen, word], row) =>
        `${csi(`${row + 1}H`)}${pen}${count % period ? word : ''}${count % 10}${erase}`,
    );
  const cycle = Array.from({ length: 60 }, (_, count) => frame(count).join('')).join('');
  return cycle.repeat(Math.ceil(330_000 / cycle.length));
});

export const size = fc.record({ columns: between(4, 24), rows: between(2, 8) });
