import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Sandbox } from '../support/sandbox';

export function percentile(values, fraction) {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * fraction))];
}

export const median = (values) => percentile(values, 0.5);
export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
export const ratio = (value) => `${value.toFixed(2)}x`;

export async function milliseconds(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export const bareNode = () =>
  milliseconds(() => promisify(execFile)(process.execPath, ['-e', '0'], { env: {} }));

/** Takes turns between the contenders, so that a slow minute hurts them all. Returns each one's median. */
export async function inTurns(rounds, contenders) {
  const samples = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, measure] of Object.entries(contenders)) samples[name].push(await measure());
  }
  return Object.fromEntries(Object.entries(samples).map(([name, values]) => [name, median(values)]));
}

export async function withSandbox(work) {
  const box = new Sandbox();
  try {
    return await work(box);
  } finally {
    await box.dispose();
  }
}

/** Prints a Markdown table, as the docs quote it. */
export function report(title, heading, rows) {
  const format = (cell) =>
    typeof cell === 'number' ? cell.toFixed(cell < 10 ? 2 : cell < 100 ? 1 : 0) : cell;
  const lines = [heading, heading.map(() => '---'), ...rows].map(
    (row) => `| ${row.map(format).join(' | ')} |`,
  );
  console.log(`\n### ${title}\n\n${lines.join('\n')}`);
}
