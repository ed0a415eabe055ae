import assert from 'node:assert/strict';
import { readStored } from './stored';
import { until } from './until';

export const enter = (box, id, line) => box.cli(['send', id, '--enter', line]);

export async function whenAgent(box, id, state) {
  const { code, stdout, stderr } = await box.run(['wait', id, '--json', '--agent', state, '--timeout', '60']);
  if (code !== 0)
    assert.fail(`${stderr}${JSON.stringify((await box.info(id)).agent)} in:\n${await box.cli(['read', id])}`);
  return JSON.parse(stdout);
}

export const storedAgent = (box, id) =>
  JSON.parse(readStored(box, `terminals/${id}/record.json`) || '{}').agent;

/** Resolves with the terminal's conversation once it is on disk, and is none of `others`. */
export function whenBound(box, id, ...others) {
  return until('the conversation is stored', () => {
    const { conversationId, assumed } = storedAgent(box, id) ?? {};
    return !assumed && !others.includes(conversationId) && conversationId;
  });
}
