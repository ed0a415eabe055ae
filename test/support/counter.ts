import assert from 'node:assert/strict';

/** Prints numbered lines, a few hundred a second, until it reads a line. */
export const COUNTER = 'stty -echo; n=0; until read -t 0.003; do echo "line $((++n))"; done; echo END; read';

export const lastCount = (text) => Number([...text.matchAll(/line (\d+)/g)].at(-1)?.[1] ?? 0);

/** Asserts that the numbered lines run from 1 with no gap and no repeat. */
export function assertCounts(text) {
  const counts = [...text.matchAll(/line (\d+)/g)].map(([, count]) => Number(count));
  assert.ok(counts.length > 0, 'no line was counted');
  const wrong = counts.findIndex((count, index) => count !== index + 1);
  assert.equal(wrong, -1, `after line ${wrong} come ${counts.slice(wrong, wrong + 3)}`);
}
