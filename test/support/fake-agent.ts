import { chmodSync, copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent } from '../../ptyhost/system/files';
import { enter, whenBound } from './agents';
import { inSandbox } from './sandbox';

export const FAKE = {
  format: 1,
  name: 'fake',
  label: 'Fake',
  program: 'fake',
  headless: ['-p'],
  prompt: ['--', '{prompt}'],
  resume: ['--resume', '{id}'],
  fork: ['--resume', '{id}', '--branch'],
  flags: {
    switches: ['--yolo'],
    options: ['--model', '--key'],
    bypass: ['^--yolo'],
    withoutBypass: ['--ask'],
  },
  environment: ['FAKE_HOME'],
  hooks: {
    events: { start: null, prompt: 'working', tool: 'working', stop: 'done' },
    id: 'session',
    tool: 'tool',
    subjects: ['path'],
  },
};

export function addManifest(box, name, content) {
  mkdirSync(join(box.folder.root, 'agents'), { recursive: true, mode: 0o700 });
  const path = join(box.folder.root, 'agents', name);
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
  return path;
}

/** A sandbox whose rc file alone knows where the agent `fake` is. */
export function withFake(test) {
  return inSandbox(async function (box) {
    mkdirSync(box.path('tools'));
    copyFileSync(join(__dirname, 'fake-agent.js'), box.path('tools/fake'));
    chmodSync(box.path('tools/fake'), 0o700);
    box.write('.bashrc', `PS1='$ '\nexport PATH=~/tools:$PATH FROM_RC=yes\n`);
    addManifest(box, 'fake.json', FAKE);
    await test.call(this, box);
  });
}

/** Types a command into a new shell, and resolves once its conversation is stored. */
export async function typeFake(box, command = 'fake') {
  const id = await box.cli(['new']);
  await enter(box, id, command);
  return { id, conversation: await whenBound(box, id) };
}

/** Every start of the agent so far. */
export function startsOf(box, terminal) {
  const starts = (readIfPresent(box.path('starts')) ?? '')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  return starts.filter((start) => terminal === undefined || start.terminal === terminal);
}
