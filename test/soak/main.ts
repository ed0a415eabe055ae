// `npm run soak [-- --seed N --terminals N --faults N]`. It runs in a mount namespace, to have a disk to fill.
import { parseArgs } from 'node:util';
import { inSandbox } from '../support/sandbox';
import { soak } from './soak';

const number = (value) => ({ type: 'string', default: String(value) });
const { values } = parseArgs({ options: { seed: number(1), terminals: number(50), faults: number(1000) } });
const plan = {
  seed: Number(values.seed),
  terminals: Number(values.terminals),
  faultCount: Number(values.faults),
};

inSandbox(async (box) => {
  const startedAt = Date.now();
  const figures = await soak(box, plan);
  console.log({ ...plan, seconds: Math.round((Date.now() - startedAt) / 1000), ...figures });
})().catch((error) => {
  console.error(error);
  process.exit(1);
});
