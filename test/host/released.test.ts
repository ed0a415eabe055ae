// `released/VERSION` holds what that release stored. Add a folder whenever a format changes, and never edit one.
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Screen } from '../../ptyhost/screen/screen';
import { inSandbox } from '../support/sandbox';

for (const version of readdirSync(join(__dirname, 'released'))) {
  const stored = join(__dirname, 'released', version);

  describe(`what version ${version} stored`, () => {
    it(
      'opens whole',
      inSandbox(async (box) => {
        await box.link();
        cpSync(stored, box.folder.machine, { recursive: true });
        const { stdout, stderr } = await box.run(['ls', '--json']);
        const [{ name, list, note, workspace }] = JSON.parse(stdout);
        assert.deepEqual([name, list, note, workspace, stderr], ['stored', 'Kept', 'a note', '/', '']);
        assert.equal(await box.cli(['read', 'stored']), 'stored screen');
        assert.match(await box.cli(['recap']), /stored alert/);
        assert.equal((await box.json(['restore', 'desk'])).started.length, 1);
      }),
    );

    it('in a keeper that still runs gives the same screen', () => {
      const screen = Screen.restore(readFileSync(join(stored, 'checkpoint.bin')));
      screen.write(Buffer.from('1m end'));
      const lines = Array.from({ length: 20 }, (_, index) => `line ${index + 1}`);
      assert.deepEqual(
        [screen.title, screen.text({ scrollback: true })],
        ['title', [...lines, 'tail end'].join('\n')],
      );
    });
  });
}
