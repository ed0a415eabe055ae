import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { inSandbox, ROOT } from '../support/sandbox';

/** npm keeps the real home, for its registry settings and its cache. */
const npm = (cwd, ...args) => execFileSync('npm', [...args, '--loglevel=error'], { cwd, encoding: 'utf8' });

async function installAndRun(box, source) {
  npm(box.home, 'install', '--prefer-offline', '--prefix', box.path('prefix'), source);
  const holdfast = (...args) =>
    execFileSync(box.path('prefix/node_modules/.bin/holdfast'), args, {
      env: box.env,
      encoding: 'utf8',
    }).trim();
  const id = holdfast('new', '--', 'sh', '-c', 'echo installed; cat');
  holdfast('wait', id, '--text', 'installed');

  rmSync(box.path('prefix'), { recursive: true });
  await box.killHost();
  assert.equal(await box.cli(['read', id]), 'installed');
}

describe('the npm package, outside the checkout', function () {
  this.timeout(300_000);

  it(
    'runs a terminal when installed from npm pack',
    inSandbox(async (box) => {
      const [{ filename }] = JSON.parse(
        npm(ROOT, 'pack', '--json', '--ignore-scripts', '--pack-destination', box.home),
      );
      await installAndRun(box, box.path(filename));
    }),
  );

  it(
    'runs a terminal when installed from a git URL',
    inSandbox((box) => installAndRun(box, `git+${pathToFileURL(ROOT)}`)),
  );
});
