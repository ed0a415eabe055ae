import assert from 'node:assert/strict';

/** Prints numbered lines, a few hundred a second, until a line is typed. A `read` that times out could lose it. */
export const COUNTER =
  'stty -echo; exec 3<> <(:); until read -t 0; do read -t 0.003 -u 3; echo "line $((++n))"; done; read; echo END; read';

export const lastCount = (text) => Number([...text.matchAll(/line (\d+)/g)].at(-1)?.[1] ?? 0);

/** Asserts that the numbered lines run from 1 with no gap and no repeat. */
export function assertCounts(text) {
  const counts = [...text.matchAll(/line (\d+)/g)].map(([, count]) => Number(count));
  assert.ok(counts.length > 0, 'no line was counted');
  const wrong = counts.findIndex((count, index) => count !== index + 1);
  assert.equal(wrong, -1, `after line ${wrong} come ${counts.slice(wrong, wrong + 3)}`);
}
