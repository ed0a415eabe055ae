#!/usr/bin/env node
// A small agent for a user's manifest. It logs how it was started, and obeys the lines that it is sent.
const { execFileSync, execSync } = require('node:child_process');
const { randomUUID } = require('node:crypto');
const { appendFileSync } = require('node:fs');
const { createInterface } = require('node:readline');

const args = process.argv.slice(2);
const { HOME, FAKE_HOME, FROM_RC, HOLDFAST_HOOK, HOLDFAST_TERMINAL: terminal } = process.env;
let id =
  args.includes('--resume') && !args.includes('--branch') ? args[args.indexOf('--resume') + 1] : randomUUID();
const start = { terminal, args, id, cwd: process.cwd(), FAKE_HOME, FROM_RC, at: Date.now() };
appendFileSync(`${HOME}/starts`, `${JSON.stringify(start)}\n`);

function report(event, fields) {
  const input = JSON.stringify({ session: id, ...fields });
  if (HOLDFAST_HOOK && !args.includes('--mute'))
    execFileSync(HOLDFAST_HOOK, ['fake', event, String(process.pid)], { input });
}

const commands = {
  clear(next = randomUUID()) {
    id = next;
    report('start');
  },
  prompt: (...words) => report('prompt', { prompt: words.join(' ') }),
  tool: (tool, ...words) =>
    report('tool', { tool, input: { path: words.join(' '), session: 'of-the-tool' } }),
  stop: () => report('stop'),
  status: (data) => process.stdout.write(`\x1b]7501;${data}\x07`),
  nest: () => execSync(`exec ${process.argv[1]} ${args.join(' ')}`, { input: 'prompt x\nstop\n' }),
  // Too late to pass for the echo of its command.
  redraw: () => setTimeout(() => console.log('redrawn'), 2500),
  quit: () => process.exit(0),
};

function obey(line) {
  const [name, ...words] = line.split(' ');
  commands[name]?.(...words);
  console.log(`did ${name}`);
}

setTimeout(
  () => {
    report('start');
    console.log(`fake is in ${id}`);
    createInterface({ input: process.stdin }).on('line', obey);
    process.on('SIGUSR2', () => ['clear', 'prompt x', 'stop'].forEach(obey));
  },
  Number(process.env.FAKE_START_MS ?? 0),
);
