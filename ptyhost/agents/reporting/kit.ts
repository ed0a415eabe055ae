// What a terminal is given so that its agents report with no set-up: files in the state folder, and variables.
import { existsSync, mkdirSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse } from 'jsonc-parser';
import which from 'which';
import type { Environment } from '../../protocol/terminal';
import { ensureContent, PRIVATE_FILE, PRIVATE_FOLDER } from '../../system/files';
import type { StateFolder } from '../../system/paths';
import { DEFAULT_PATH } from '../../terminals/running/launch';
import type { Manifest } from '../manifest';
import { agentHome } from '../manifests';
import { HOOK_VARIABLE, hookFile } from './hook-files';
import { hookScript } from './reports';
import { shimScript, ZSH_STARTUP } from './shims';

const EXECUTABLE = 0o700;

/** Adds to a list of paths, or to the lists in a JSON object, and keeps what the user has there. */
function extend(existing: string | undefined, addition: string | Record<string, string[]>): string {
  if (typeof addition === 'string')
    return [...new Set(existing?.split(delimiter)).add(addition)].filter(Boolean).join(delimiter);
  const object = existing ? parse(existing) : {};
  if (typeof object !== 'object' || !object) return existing ?? '';
  for (const [key, items] of Object.entries(addition))
    object[key] = [...new Set([object[key] ?? [], items].flat())];
  return JSON.stringify(object);
}

export class Kit {
  readonly reports: string;
  readonly zsh: string;
  private readonly directory: string;
  private readonly hook: string;

  constructor({ machine }: StateFolder) {
    this.directory = join(machine, 'reporting');
    this.reports = join(this.directory, 'reports');
    this.zsh = join(this.directory, 'zsh');
    this.hook = join(this.directory, 'hook');
  }

  async write(manifests: Manifest[]): Promise<void> {
    const put = (path: string, content: string, mode = PRIVATE_FILE) => {
      mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
      return ensureContent(path, content, mode);
    };
    mkdirSync(this.reports, { recursive: true, mode: PRIVATE_FOLDER });
    const writes = [
      put(this.hook, hookScript(this.reports, manifests), EXECUTABLE),
      put(join(this.zsh, '.zshenv'), ZSH_STARTUP),
    ];
    for (const manifest of manifests) {
      const { name, hooks, inject } = manifest;
      const [folder, shim] = [this.folderOf(manifest), this.shimOf(manifest)];
      if (hooks && inject?.hooksFile) writes.push(put(join(folder, inject.hooksFile), hookFile(name, hooks)));
      if (inject?.args.length) writes.push(put(shim, shimScript(shim, manifest), EXECUTABLE));
      for (const [path, value] of Object.entries(inject?.files ?? {}))
        writes.push(put(join(folder, path), JSON.stringify(value)));
    }
    await Promise.all(writes);
  }

  /** The agent's own program, and never its shim. */
  find({ program }: Manifest, { PATH = DEFAULT_PATH }: Environment): string | undefined {
    const entries = PATH.split(delimiter).filter(
      (entry) => entry.startsWith('/') && !entry.startsWith(this.directory),
    );
    return which.sync(program, { path: entries.join(delimiter) || DEFAULT_PATH, nothrow: true }) ?? undefined;
  }

  /** Only for agents that the user has, so that `command -v` does not find one that is not there. */
  shims(manifests: Manifest[], environment: Environment): string[] {
    const isUsed = (manifest: Manifest) =>
      existsSync(agentHome(manifest, environment)) || this.find(manifest, environment);
    return manifests
      .filter((each) => each.inject?.args.length && isUsed(each))
      .map((each) => this.shimOf(each));
  }

  variables(manifests: Manifest[], shims: string[], environment: Environment): Environment {
    const path = new Set([...shims.map(dirname), ...(environment.PATH ?? DEFAULT_PATH).split(delimiter)]);
    const variables: Environment = { [HOOK_VARIABLE]: this.hook };
    if (shims.length > 0) variables.PATH = [...path].join(delimiter);
    for (const manifest of manifests) {
      const folder = this.folderOf(manifest);
      const place = (text: string) =>
        text.replace(/\{(folder|url)\}/g, (_, name) =>
          name === 'url' ? pathToFileURL(folder).href : folder,
        );
      for (const [name, value] of Object.entries(manifest.inject?.environment ?? {})) {
        const addition =
          typeof value === 'string'
            ? place(value)
            : Object.fromEntries(Object.entries(value).map(([key, items]) => [key, items.map(place)]));
        variables[name] = extend(variables[name] ?? environment[name], addition);
      }
    }
    return variables;
  }

  private folderOf({ name }: Manifest): string {
    return join(this.directory, 'agents', name);
  }

  private shimOf(manifest: Manifest): string {
    return join(this.folderOf(manifest), 'bin', manifest.program);
  }
}
