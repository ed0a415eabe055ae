// What Holdfast knows of one agent. docs/manifests.md describes each field.
import * as z from 'zod';
import { agentInfo, agentName, systemString } from '../protocol/terminal';
import { transcriptSource } from './transcripts/source';

const word = z.string().regex(/^[\w.-]+$/, 'must be letters, digits, dots and dashes');
const variable = z.string().regex(/^[A-Za-z_]\w*$/, 'must be the name of a variable');
const key = z.string().regex(/^\w+$/, 'must be the name of a JSON key');
const flag = z.string().regex(/^--?\w[\w-]*$/, 'must be a flag, such as --model');
const inside = z.string().regex(/^(?![/~]|(.*\/)?\.\.(\/|$))[^\0]+$/, 'must be a path inside the folder');
const list = <Item extends z.ZodType>(item: Item) => z.array(item).default([]);

const pattern = z.string().transform((source, context) => {
  try {
    return new RegExp(source);
  } catch {
    context.addIssue('must be a regular expression');
    return z.NEVER;
  }
});

/** Arguments with `{placeholders}`. An inner list is left out when one of its values is not known. */
const template = (needed: RegExp, rule: string) =>
  z
    .array(z.union([systemString, z.array(systemString)]))
    .refine((words) => words.some((each) => typeof each === 'string' && needed.test(each)), rule)
    .optional();
const opening = template(/\{(id|transcript)\}/, 'must hold {id} or {transcript}');

const hooks = z.strictObject({
  style: z.enum(['groups', 'copilot', 'opencode', 'pi']).default('groups'),
  config: inside.optional(),
  entry: z.record(z.string(), z.json()).default({}),
  /** The state that each event means. Null tells only the conversation. */
  events: z.record(word, agentInfo.shape.state.nullable()),
  id: key.optional(),
  transcript: key.optional(),
  subagent: key.optional(),
  tool: key.optional(),
  subjects: list(key),
});

const title = z.strictObject({
  match: pattern,
  /** `ready` is a prompt that looks the same after a finished turn and an interrupted one. */
  state: z.enum([...agentInfo.shape.state.options, 'ready']).optional(),
  /** Where a file's name completes the group `id` of the match. */
  completeFrom: inside.optional(),
  /** After a title that matches this, the agent has left its conversation. */
  leaves: pattern.optional(),
});

export const manifest = z.strictObject({
  format: z.literal(1, 'must be 1'),
  name: agentName,
  label: z.string().regex(/^\P{Cc}{1,60}$/u, 'must be 1 to 60 characters on one line'),
  program: z.string().regex(/^\w[\w.-]*$/, 'must be the name of a program, with no folder'),
  scripts: list(z.string().min(1, 'must not be empty')),
  sharedName: z.boolean().default(false),
  headless: list(word),
  prompt: template(/\{prompt\}/, 'must hold {prompt}'),
  resume: opening,
  fork: opening,
  flags: z
    .strictObject({
      switches: list(flag),
      options: list(flag),
      lists: list(flag),
      bypass: list(pattern),
      withoutBypass: list(systemString),
    })
    .prefault({}),
  environment: list(variable),
  hooks: hooks.optional(),
  titles: list(title),
  inject: z
    .strictObject({
      hooksFile: inside.optional(),
      files: z.record(inside, z.json()).default({}),
      environment: z
        .record(variable, z.union([systemString, z.record(z.string(), list(z.string()))]))
        .default({}),
      args: list(systemString),
    })
    .optional(),
  transcripts: transcriptSource.optional(),
});

export type Manifest = z.infer<typeof manifest>;
export type Hooks = z.infer<typeof hooks>;
export type Template = NonNullable<Manifest['resume']>;
