// Runs seeded layout sequences in the real editor, and prints how many came back exactly.
// npx tsx test/editor/sequences.ts [COUNT [FIRST_SEED]] [--drag-tabs], after npm run package
import { parseArgs } from 'node:util';
import { Editor, launchBrowser } from '../support/editor/editor';
import { runSequence, useAsDefault } from '../support/editor/sequence';
import { Server } from '../support/editor/server';

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { 'drag-tabs': { type: 'boolean' } },
  });
  const [count = 30, first = 1] = positionals.map(Number);
  const browser = await launchBrowser();
  let exact = 0;
  for (let seed = first; seed < first + count; seed++) {
    const editor = new Editor(new Server({}), browser);
    try {
      await editor.server.start();
      const window = await editor.open();
      await useAsDefault(window);
      await runSequence(editor, window, seed, { dragsTabs: values['drag-tabs'] });
      exact++;
      console.log(`seed ${seed}: exact`);
    } catch (error) {
      console.log(`seed ${seed}: ${error.message}`);
      await editor.saveEvidence(`sequence ${seed}`);
    } finally {
      await editor.dispose();
    }
  }
  await browser.close();
  console.log(`${exact} of ${count} sequences came back exactly.`);
  process.exitCode = exact === count ? 0 : 1;
}

void main();
