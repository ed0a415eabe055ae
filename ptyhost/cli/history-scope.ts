// The options that `history` and `usage` share.
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { ownEnvironment } from '../client/create';
import { type JsonOption, verb } from './verb';

export interface ScopeOptions extends JsonOption {
  project?: string;
  agent?: string;
}

export function scopedVerb(program: Command, name: string, summary: string): Command {
  return verb(program, name, summary)
    .option('--project <folder>', 'only conversations that began in this folder or under it')
    .option('--agent <name>', 'only those of this agent, such as claude');
}

export function scopeOf({ project, agent }: ScopeOptions) {
  return { environment: ownEnvironment(), cwd: process.cwd(), project: project && resolve(project), agent };
}
