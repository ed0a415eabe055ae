import assert from 'node:assert/strict';
import { groupByProject } from '../../extension/views/tree/projects';
import { activityOf, facts, lines } from '../../extension/views/wording';

const at = (cwd, workspace = null, git = null) => ({ terminal: { cwd, workspace, git } });

describe("the sidebar's rows", () => {
  it('put a terminal from the CLI with the innermost workspace around it, else its worktree or folder', () => {
    const projects = groupByProject([
      at('/tmp', '/code'),
      at('/tmp', '/code/api'),
      at('/code/api/src'),
      at('/code/api-old'),
      at('/srv/site/css', null, { worktree: '/srv/site' }),
      at('/var'),
      at('/var', 'window:1'),
      at('/var', '/code/all.code-workspace'),
    ]);
    assert.deepEqual(
      projects.map(({ name, folder, targets }) => [name, folder, targets.length]),
      [
        ['all', '/code', 1],
        ['api', '/code/api', 2],
        ['code', '/code', 2],
        ['Empty Window', undefined, 1],
        ['site', '/srv/site', 1],
        ['var', '/var', 1],
      ],
    );
  });

  it("keep anyone's text on its own line, and the right way round", () => {
    assert.equal(facts('a\r\nb', null, '\x1b[2J\u202e'), 'a b · \ufffd[2J\ufffd');
    assert.equal(lines('note\nLink: forged', false, 'x'), 'note Link: forged\nx');
  });

  it('say how a terminal ended, and which agent it would resume', () => {
    assert.equal(activityOf({ ending: { reason: 'exited', exitCode: 2 } }), 'exited with 2');
    assert.equal(
      activityOf({ ending: { reason: 'lost' }, resume: { label: 'Codex' } }),
      'interrupted · Codex',
    );
  });
});
