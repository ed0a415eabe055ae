import { readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { idOf, SHAPES, Transcript, turn } from '../support/transcripts';
import { milliseconds, ratio, report, withSandbox } from './measure';
import { through } from './peers';

const TRANSCRIPTS = 1000;
const TURNS = 20;
/** With a tool's output in each, these make 200 MB. */
const TURNS_OF_LARGEST = 50_000;
const TOOL_OUTPUT = 'const total = sum(items, "price");\n'.repeat(88);
const KEY_GAP_MS = 5;

function writeTranscripts(home) {
  const agents = Object.keys(SHAPES);
  let requests = 0;
  for (let number = 0; number < TRANSCRIPTS; number++) {
    const conversation = { id: idOf(number), folder: `/work/project${number % 20}` };
    const transcript = new Transcript(agents[number % agents.length], home, conversation);
    for (let turns = 0; turns < (number === 0 ? TURNS_OF_LARGEST : TURNS); turns += TURNS)
      transcript.add(...Array.from({ length: TURNS }, () => turn(requests++, { prompt: TOOL_OUTPUT })));
  }
  return requests;
}

/** The kernel's own high-water mark. Sampling would miss peaks, and hold up the host. */
const peakKilobytes = (pid) =>
  Number(/^VmHWM:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);

/** Does the work while it types in a terminal. */
async function watching(probe, pid, work) {
  let time;
  let worst = 0;
  async function type() {
    while (time === undefined) {
      await delay(KEY_GAP_MS);
      worst = Math.max(worst, await probe.time('@', '@'));
    }
  }
  const typing = type();
  time = await milliseconds(work);
  await typing;
  return { time, delay: worst, kilobytes: peakKilobytes(pid) };
}

export const history = () =>
  withSandbox(async (box) => {
    const requests = writeTranscripts(box.home);
    const link = await box.link();
    const environment = box.env;
    const list = async () => {
      const { conversations } = await link.request('history/list', { environment });
      if (conversations.length !== TRANSCRIPTS) throw new Error(`History has ${conversations.length} rows.`);
    };
    const usage = async () => {
      const by = ['day', 'model', 'project'];
      const { total } = await link.request('history/usage', { environment, by, timeZone: 'UTC' });
      if (total.requests !== requests) throw new Error(`Usage counts ${total.requests} of ${requests}.`);
    };

    await through(box, 'holdfast', 'stty raw -echo; echo READY; exec cat', async (probe) => {
      const { pid } = (await box.status()).host;
      const idle = await watching(probe, pid, () => delay(3000));
      const steps = {};
      steps['first history'] = await watching(probe, pid, list);
      steps['second history'] = await watching(probe, pid, list);
      steps.usage = await watching(probe, pid, usage);
      const rows = Object.entries(steps).map(([name, { time, kilobytes, delay }]) => [
        name,
        time,
        ratio(steps['first history'].time / time),
        (kilobytes - idle.kilobytes) / 1024,
        delay,
      ]);
      await box.cli(['handoff']);
      await link.request('terminal/list', {});
      const cached = await milliseconds(list);
      report(
        `History over ${TRANSCRIPTS} transcripts, one of 200 MB`,
        ['request', 'ms', 'first / this', 'extra peak memory, MB', 'worst keystroke, ms'],
        [
          ['none', '', '', '', idle.delay],
          ...rows,
          ['history under a new host', cached, ratio(steps['first history'].time / cached), '', ''],
        ],
      );
    });
  });
