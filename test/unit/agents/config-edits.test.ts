import assert from 'node:assert/strict';
import { parse } from 'jsonc-parser';
import { withHooks, withoutHooks } from '../../../ptyhost/agents/reporting/config-edits';
import { hookGroup } from '../../../ptyhost/agents/reporting/hook-files';

const groups = { Start: hookGroup('a', 'Start'), Stop: hookGroup('a', 'Stop') };
const mine = { hooks: [{ type: 'command', command: 'mine' }] };

function read(text) {
  const errors = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  assert.deepEqual(errors, [], text);
  return JSON.parse(JSON.stringify(value));
}

describe("editing an agent's config", () => {
  for (const text of [
    '{}',
    '{"a":1}',
    '{ "hooks": {} }',
    '{ "hooks": { "Stop": [] } }',
    '// top\n{ // first\n    "a": "😀", /* after */\n}\n',
    `{\r\n\t"hooks": {\r\n\t\t"Stop": [ // why\r\n\t\t\t${JSON.stringify(mine)} // mine\r\n\t\t]\r\n\t}\r\n}`,
  ]) {
    it(`adds hooks once, and leaves no trace of them in ${JSON.stringify(text.slice(0, 40))}`, () => {
      const installed = withHooks(text, groups);
      const before = read(text);
      const hooks = { Start: [groups.Start], Stop: [groups.Stop, ...(before.hooks?.Stop ?? [])] };
      assert.deepEqual(read(installed), { ...before, hooks });
      assert.equal(withHooks(installed, groups), installed);
      assert.equal(withoutHooks(installed), text);
    });
  }

  it('keeps what the user has put around and into its hooks since', () => {
    const Start = [{ hooks: [...mine.hooks, ...groups.Start.hooks] }];
    const text = JSON.stringify({ a: 1, hooks: { Start, Stop: [mine, groups.Stop] } }, null, 2);
    assert.deepEqual(JSON.parse(withoutHooks(text)), { a: 1, hooks: { Start: [mine], Stop: [mine] } });
  });

  it('refuses a config of another shape', () => {
    assert.throws(() => withHooks('[]', groups), /not hold a JSON object/);
    assert.throws(() => withHooks('{"hooks":{"Stop":1}}', groups), /hooks.Stop is not an array/);
  });
});
