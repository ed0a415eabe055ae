import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { procTable } from '../../ptyhost/system/processes-proc';
import { psTable } from '../../ptyhost/system/processes-ps';
import { inSandbox } from '../support/sandbox';
import { until } from '../support/until';

for (const [source, table] of Object.entries({ '/proc': procTable, 'ps and lsof': psTable })) {
  describe(`the process table from ${source}`, () => {
    it(
      'sees the foreground program, the folder, children and the end',
      inSandbox(async (box) => {
        mkdirSync(box.path('a b'));
        const tty = box.tty(['bash'], { cwd: box.path('a b') });
        await tty.shows(/\$/);
        const started = await table.startOf(tty.pid);
        assert.ok(started);
        assert.equal(await table.hasChildren(tty.pid), false);

        tty.type('sleep 999\r');
        const foreground = async () => (await table.foregrounds([tty.pid])).get(tty.pid);
        await until('sleep runs', async () => (await foreground()).argv.join() === 'sleep,999');
        const { group, cwd } = await foreground();
        assert.notEqual(group, tty.pid);
        assert.equal(cwd, box.path('a b'));
        assert.equal(await table.hasChildren(tty.pid), true);
        assert.equal(await table.startOf(tty.pid), started);
        assert.deepEqual(await table.job(tty.pid, group), [
          { pid: group, parent: tty.pid, argv: ['sleep', '999'] },
        ]);
        assert.deepEqual(await table.contextOf(group, ['PWD', 'UNSET']), { cwd, variables: { PWD: cwd } });

        tty.pty.kill('SIGHUP');
        await tty.exited;
        assert.deepEqual([await table.startOf(tty.pid), await foreground()], [undefined, undefined]);
      }),
    );
  });
}
