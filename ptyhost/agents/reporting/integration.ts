// Hooks in an agent's own config, for agents that cannot be given them in any other way.
import { accessSync, constants, existsSync, mkdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Integration } from '../../protocol/agent-messages';
import { HoldfastError, messageOf } from '../../protocol/errors';
import type { Environment } from '../../protocol/terminal';
import { unless } from '../../system/files';
import { readJson } from '../../system/json';
import type { Hooks, Manifest } from '../manifest';
import { agentHome } from '../manifests';
import { isHollow, withHooks, withoutHooks } from './config-edits';
import { HOOK_VARIABLE, hookFile, hookGroup } from './hook-files';

export function integrationOf(manifest: Manifest, environment: Environment): Integration {
  const config = manifest.hooks?.config;
  if (!config) return { state: 'automatic', file: null };
  const file = join(agentHome(manifest, environment), config);
  const text = unless(['ENOENT', 'ENOTDIR', 'EACCES', 'EISDIR'], () => readFileSync(file, 'utf8'));
  return {
    state: text?.includes(HOOK_VARIABLE) ? 'installed' : manifest.inject ? 'automatic' : 'missing',
    file,
  };
}

/** The file's next text. Undefined removes it. */
function edit(agent: string, hooks: Hooks, file: string, install: boolean): string | undefined {
  const bytes = unless(['ENOENT'], () => readFileSync(file));
  const whole = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  if (hooks.style !== 'groups') {
    if (whole && !whole.includes(HOOK_VARIABLE)) throw new Error('Holdfast did not write it');
    return install ? hookFile(agent, hooks) : undefined;
  }
  const mark = whole.startsWith('\ufeff') ? '\ufeff' : '';
  const text = whole.slice(mark.length);
  if (!text.trim()) return hookFile(agent, hooks);
  readJson(file);
  const groups = Object.keys(hooks.events).map((event) => [event, hookGroup(agent, event, hooks.entry)]);
  const next = install ? withHooks(text, Object.fromEntries(groups)) : withoutHooks(text);
  return isHollow(next) && realpathSync(file) === file ? undefined : mark + next;
}

export async function setIntegration(
  manifest: Manifest,
  environment: Environment,
  install: boolean,
): Promise<void> {
  const { file, state } = integrationOf(manifest, environment);
  if (!file || !manifest.hooks || (!install && state !== 'installed')) return;
  try {
    const next = edit(manifest.name, manifest.hooks, file, install);
    // An atomic write would replace a file that the user has made read-only.
    if (existsSync(file)) accessSync(file, constants.W_OK);
    if (next === undefined) return rmSync(file);
    mkdirSync(dirname(file), { recursive: true });
    await writeFileAtomic(file, next);
  } catch (error) {
    throw new HoldfastError(
      'ConfigUnusable',
      `Cannot change ${file}: ${messageOf(error)}. Fix it, then try again.`,
    );
  }
}
