// Makes the files in recordings/: `npx tsx test/unit/screen/record.ts NAME...`, on Linux, with the programs on PATH.
// Each runs with a scratch home and dummy keys, in namespaces that hide the network, the host name and other processes.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { spawn } from 'node-pty';
import { Screen } from '../../../ptyhost/screen/screen';

const SIZE = { columns: 80, rows: 24 };
const KEY = 'dummy-key-00000000000000000000';
const NOWHERE = 'http://127.0.0.1:9';
const NOTES = Array.from(
  { length: 200 },
  (_, line) => `# note ${line}\n\t"中文 é" ${'word '.repeat(line % 23)}\n`,
).join('');
const CHAT = [
  'hello 中文 ',
  'a draft that is long enough to wrap '.repeat(3),
  '\x15',
  '/',
  '\x1b[B',
  '\x1b[B',
  '\x7f',
];

const programs = {
  vim: {
    command: 'vim -u DEFAULTS -i NONE notes.sh',
    keys: [
      '\x06',
      '\x05\x05\x05',
      ':vsplit\r',
      'ihello\x1b',
      '\x19\x19',
      '/word\r',
      'dd',
      ':set spell\r',
      ':qa!\r',
    ],
  },
  less: { command: 'less notes.sh', keys: [' ', 'jjj', 'kk', '/word\r', 'G', 'b', 'q'] },
  htop: { command: 'htop -d 3', keys: ['t', '\x1b[B', 'h', 'q', '\x1bOQ', '\x1b', 'q'] },
  tmux: {
    command: 'tmux -u -S socket -f /dev/null new sh',
    keys: ['cat notes.sh\r', '\x02%', 'seq 100\r', '\x02"', '\x02[', '\x1b[A', 'q', '\x02t', 'q', '\x02d'],
  },
  claude: {
    command: 'claude',
    env: {
      ANTHROPIC_BASE_URL: NOWHERE,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    },
    files: (folder) => ({
      '.claude.json': JSON.stringify({
        hasCompletedOnboarding: true,
        theme: 'dark',
        customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] },
        projects: { [folder]: { hasTrustDialogAccepted: true } },
      }),
    }),
  },
  codex: {
    command: 'codex',
    env: { MOCK_KEY: KEY },
    files: (folder) => ({
      '.codex/config.toml': [
        'model="gpt-5.5"\nmodel_provider="mock"\ncheck_for_update_on_startup=false',
        `[model_providers.mock]\nname="mock"\nbase_url="${NOWHERE}/v1"\nwire_api="responses"\nenv_key="MOCK_KEY"`,
        `[projects."${folder}"]\ntrust_level="trusted"\n[notice.model_migrations]\n"gpt-5.5"="gpt-6-sol"`,
      ].join('\n'),
    }),
  },
  gemini: {
    command: 'gemini -m gemini-2.5-flash',
    env: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: NOWHERE, GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    files: () => ({
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        ide: { hasSeenNudge: true },
      }),
    }),
  },
  opencode: {
    command: 'opencode',
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      npm_config_offline: 'true',
    },
    files: () => ({
      '.config/opencode/opencode.json': JSON.stringify({
        model: 'mock/m',
        provider: {
          mock: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: NOWHERE, apiKey: KEY },
            models: { m: {} },
          },
        },
      }),
    }),
  },
};

async function record(name) {
  const { command, keys = CHAT, env = {}, files = () => ({}) } = programs[name];
  const home = mkdtempSync(join(tmpdir(), 'home-'));
  const folder = join(home, 'demo');
  for (const [path, content] of Object.entries({ 'demo/notes.sh': NOTES, ...files(folder) })) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), content);
  }
  const isolation = ['--map-root-user', '--net', '--uts', '--pid', '--mount-proc', '--kill-child'];
  const pty = spawn('unshare', [...isolation, 'sh', '-c', `hostname demo; exec ${command}`], {
    name: 'xterm-256color',
    cols: SIZE.columns,
    rows: SIZE.rows,
    cwd: folder,
    encoding: null,
    env: { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8', COLORTERM: 'truecolor', ...env },
  });
  const screen = Screen.create(SIZE, 1000);
  const chunks = [];
  pty.onData((bytes) => {
    chunks.push(bytes);
    for (const event of screen.write(bytes)) if (event.kind === 'answer') pty.write(event.bytes);
  });
  const exited = new Promise((resolve) => pty.onExit(resolve));
  await sleep(keys === CHAT ? 25_000 : 1000);
  for (const key of keys) {
    pty.write(key);
    await sleep(500);
  }
  pty.kill('SIGKILL');
  await exited;
  rmSync(home, { recursive: true, maxRetries: 5 });
  const output = Buffer.concat(chunks).toString('latin1').replaceAll(home, '/home/'.padEnd(home.length, 'x'));
  writeFileSync(join(__dirname, 'recordings', `${name}.gz`), gzipSync(Buffer.from(output, 'latin1')));
  console.log(`${name}: ${output.length} bytes\n${screen.text()}`);
}

void Promise.all(process.argv.slice(2).map(record));
