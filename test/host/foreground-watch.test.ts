import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { ForegroundWatch } from '../../ptyhost/terminals/foreground-watch';
import { inSandbox } from '../support/sandbox';
import { until } from '../support/until';

describe('the watch on foreground programs', () => {
  it(
    'takes no folder or name from a process that is still a copy of the keeper',
    inSandbox(async (box) => {
      // The real moment between fork and exec cannot be held open, so a script stands in for it.
      const script = box.write(
        'keeper.js',
        'cd /; : > ~/forked; until [ -e ~/go ]; do sleep 0.02; done; cd; exec sleep 999',
      );
      const link = await box.link();
      const program = { kind: 'command', file: 'sh', args: [script, '--pty-keeper'] };
      const { id: terminal } = await box.create(link, '', { program });
      await until('it has forked', () => existsSync(box.path('forked')));
      assert.equal((await link.request('terminal/get', { terminal })).cwd, box.home);
      box.write('go', '');
      await until('its program is seen', async () => (await box.info(terminal)).program === 'sleep');
    }),
  );

  it(
    'looks again after the last output, when the command may only then have started',
    inSandbox(async (box) => {
      const { pid } = box.tty(['sleep', '999']);
      let looks = 0;
      new ForegroundWatch().markStale({ pid, seeForeground: async () => void looks++ });
      await until('it has looked twice', () => looks === 2);
    }),
  );
});
