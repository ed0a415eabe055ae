// What makes each real agent talk to the mock, with a dummy key and no first-run dialog.
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';

const KEY = 'dummy-key-for-the-mock-model';

function write(box, name, content) {
  mkdirSync(dirname(box.path(name)), { recursive: true });
  box.write(name, typeof content === 'string' ? content : JSON.stringify(content));
}

export const SETUPS = {
  claude: {
    command: 'claude --permission-mode manual',
    ready: '❯',
    clear: '/clear',
    quit: '/exit',
    prepare(box, url) {
      write(box, '.claude.json', {
        hasCompletedOnboarding: true,
        theme: 'dark',
        customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] },
        projects: { [box.path('project')]: { hasTrustDialogAccepted: true } },
      });
      return {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      };
    },
  },
  codex: {
    command: 'codex',
    ready: '›',
    clear: '/clear',
    quit: '/quit',
    prepare(box, url) {
      write(
        box,
        '.codex/config.toml',
        `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
[projects."${box.path('project')}"]
trust_level = "trusted"
[notice.model_migrations]
"gpt-5.5" = "gpt-6-sol"
`,
      );
      return { MOCK_KEY: KEY };
    },
  },
  gemini: {
    command: 'gemini -m gemini-2.5-flash',
    ready: 'Type your message',
    clear: '/clear',
    quit: '/quit',
    needsIntegration: true,
    prepare(box, url) {
      write(box, '.gemini/settings.json', {
        security: { auth: { selectedType: 'gemini-api-key' } },
        ide: { hasSeenNudge: true },
      });
      return { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: 'true' };
    },
  },
  opencode: {
    command: 'opencode',
    clear: '/new',
    quit: '/exit',
    ready: 'ctrl\\+p',
    prepare(box, url) {
      const mock = {
        npm: '@ai-sdk/openai-compatible',
        options: { baseURL: `${url}/v1`, apiKey: KEY },
        models: { m: {} },
      };
      write(box, '.config/opencode/opencode.json', {
        model: 'mock/m',
        provider: { mock },
        permission: { bash: 'ask' },
      });
      const off = ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS'].map((name) => [
        `OPENCODE_DISABLE_${name}`,
        '1',
      ]);
      return { ...Object.fromEntries(off), npm_config_offline: 'true' };
    },
  },
};
