// VS Code loads this as `extensionTestsPath`.
import { writeFileSync } from 'node:fs';
import Mocha from 'mocha';
import { defineSuite } from './suite';

/** Writes each test's title and error to a file, for the test outside to judge. */
export async function run(): Promise<void> {
  const mocha = new Mocha({ timeout: 60_000 });
  mocha.suite.emit('pre-require', globalThis, __filename, mocha);
  defineSuite();
  const results = [];
  await new Promise((resolve) => {
    mocha
      .run(resolve)
      .on('pass', ({ title }) => results.push({ title }))
      .on('fail', ({ title }, error) => results.push({ title, error: error.stack }));
  });
  writeFileSync(process.env.TEST_RESULTS, JSON.stringify(results));
}
