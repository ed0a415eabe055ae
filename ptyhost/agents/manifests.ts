import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { HoldfastError, messageOf } from '../protocol/errors';
import type { Environment } from '../protocol/terminal';
import { unless } from '../system/files';
import { readJson } from '../system/json';
import type { StateFolder } from '../system/paths';
import type { Problems } from '../terminals/problems';
import { type Manifest, manifest } from './manifest';
import claude from './shipped/claude.json';
import codex from './shipped/codex.json';
import copilot from './shipped/copilot.json';
import gemini from './shipped/gemini.json';
import opencode from './shipped/opencode.json';
import pi from './shipped/pi.json';
import { homeOf } from './transcripts/source';

let shipped: Manifest[] | undefined;

function readManifest(path: string): Manifest {
  const { data, error } = manifest.safeParse(readJson(path));
  if (data) return data;
  throw new Error(
    error.issues.map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': ')).join('; '),
  );
}

/** The shipped manifests and the user's, which replace those of the same name. A bad one costs only itself. */
export function loadManifests({ root }: StateFolder, problems: Problems): Manifest[] {
  shipped ??= [claude, codex, gemini, opencode, copilot, pi].map((each) => manifest.parse(each));
  const byName = new Map(shipped.map((each) => [each.name, each]));
  const directory = join(root, 'agents');
  const names = unless(['ENOENT', 'ENOTDIR', 'EACCES'], () => readdirSync(directory)) ?? [];
  for (const name of names.filter((each) => /^[^.].*\.json$/.test(each)).sort()) {
    const path = join(directory, name);
    try {
      const own = readManifest(path);
      byName.set(own.name, own);
      problems.resolve(path);
    } catch (error) {
      problems.report(path, `The manifest ${path} is not used. ${messageOf(error)}.`);
    }
  }
  return [...byName.values()];
}

export function manifestNamed(manifests: Manifest[], name: string): Manifest {
  const found = manifests.find((each) => each.name === name);
  if (found) return found;
  const known = manifests.map((each) => each.name).join(', ');
  throw new HoldfastError(
    'UnknownAgent',
    `No agent is called ${JSON.stringify(name)}. Choose from ${known}.`,
  );
}

/** Where the agent keeps its own files. */
export function agentHome({ transcripts }: Manifest, environment: Environment, cwd = '/'): string {
  return transcripts ? homeOf(transcripts, environment, cwd) : environment.HOME || homedir();
}

/** The variables that choose an agent's config. No other is ever stored. */
export function keptVariables({ environment, transcripts }: Manifest): string[] {
  return environment.concat(transcripts?.home.variable ?? []);
}
