import assert from 'node:assert/strict';
import { carriedFlags, isHeadless, recognise, resumedId } from '../../../ptyhost/agents/command-line';
import { loadManifests } from '../../../ptyhost/agents/manifests';
import { Problems } from '../../../ptyhost/terminals/problems';

const manifests = loadManifests({ root: __dirname }, new Problems(assert.fail));
const typed = (line) => recognise(manifests, line.split(' '));

describe("an agent's command line", () => {
  it('is recognised by its program or its script, and not by an argument', () => {
    const lines = [
      '/opt/claude',
      'node --max-old-space-size=9 /bin/gemini',
      'node /x/@openai/codex/bin/codex.js',
      'vim claude',
      'bash -c claude',
    ];
    assert.deepEqual(
      lines.map((line) => typed(line)?.manifest.name),
      ['claude', 'gemini', 'codex', undefined, undefined],
    );
  });

  it('is headless by a flag or a first word', () => {
    for (const line of ['claude hi -p', 'codex -m x exec hi', 'gemini --prompt=hi'])
      assert.ok(isHeadless(typed(line)), line);
    for (const line of ['codex -p work', 'claude --model update', 'claude -- -p', 'claude please update'])
      assert.ok(!isHeadless(typed(line)), line);
  });

  for (const [line, flags, bypass] of [
    ['claude --continue --add-dir a b --model=x -w tree hello', '--add-dir a b --model=x', ''],
    [
      'claude --permission-mode=bypassPermissions --permission-mode plan',
      '--permission-mode plan',
      '--permission-mode=bypassPermissions',
    ],
    [
      'claude --settings {"defaultMode":"bypassPermissions"} -- --model x',
      '',
      '--settings {"defaultMode":"bypassPermissions"}',
    ],
    ['codex resume --last -anever -sread-only -i a.png', '-sread-only', '-anever'],
    ['codex -c sandbox_mode=danger-full-access --yolo', '', '-c sandbox_mode=danger-full-access --yolo'],
    ['gemini -y -m x -i hello', '-m x', '-y'],
  ]) {
    it(`carries over only the configuration of ${line}`, () => {
      const carried = carriedFlags(typed(line));
      assert.deepEqual([carried.flags.flat().join(' '), carried.bypass.flat().join(' ')], [flags, bypass]);
    });
  }

  it('names the conversation that it resumes, and not one that it forks', () => {
    const lines = ['opencode --session ses_1', 'opencode --session ses_1 --fork', 'codex resume --last'];
    assert.deepEqual(
      lines.map((line) => resumedId(typed(line))),
      ['ses_1', null, null],
    );
  });
});
