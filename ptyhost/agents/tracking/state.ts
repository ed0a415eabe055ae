// How each thing that an agent says changes its record. No I/O.
import { basename } from 'node:path';
import { type AgentInfo, conversationId } from '../../protocol/terminal';
import { inert } from '../../protocol/text';
import type { AgentRecord } from '../../terminals/storage/agent-record';
import { mask } from '../../terminals/storage/masking';
import type { Hooks, Manifest } from '../manifest';

type State = AgentInfo['state'];

const MAX_STEP_LENGTH = 200;
/** Masking reads this much, so that the cut cannot make a credential unrecognisable. */
const MAX_MASKED_LENGTH = 2000;
const STATUS_STATES = new Map<string | undefined, State>([
  ['working', 'working'],
  ['blocked', 'waiting'],
  ['done', 'done'],
  ['idle', 'idle'],
  ['error', 'error'],
]);

const isBusy = (state: State) => state === 'working' || state === 'waiting';
const hasEnded = (state: State) => state === 'done' || state === 'error';

function asStep(text: string): string | null {
  const line = mask(text.slice(0, MAX_MASKED_LENGTH)).replace(/\s+/g, ' ').trim();
  return inert(line).slice(0, MAX_STEP_LENGTH) || null;
}

export function newAgent(
  { name, label }: Manifest,
  more: Pick<AgentRecord, 'setup'> & Partial<AgentRecord>,
): AgentRecord {
  const blank = { conversationId: null, process: null, step: null, offset: -1 };
  return { name, label, state: 'idle', since: Date.now(), ...blank, ...more };
}

function enter(agent: AgentRecord, state: State, at: number): AgentRecord {
  if (state === agent.state) return agent;
  // A hook tells the step of a turn, and may be heard before the status that begins that turn.
  const keepsStep = isBusy(state) && agent.state !== 'waiting' && agent.state !== 'error';
  const forkOf = isBusy(state) ? undefined : agent.forkOf;
  return { ...agent, state, since: at, step: keepsStep ? agent.step : null, forkOf };
}

/** An agent that works and has not named its conversation cannot say when it switches, so none is assumed. */
function doubt(agent: AgentRecord): AgentRecord {
  return agent.assumed && agent.state === 'working' ? bind(agent, null) : agent;
}

/** An id that is not valid never reaches the record, and the conversation before it is not resumed either. */
export function bind(agent: AgentRecord, said: string | null): AgentRecord {
  const id = conversationId.safeParse(said).data ?? null;
  if (id === agent.conversationId) return { ...agent, assumed: undefined };
  const forkOf = agent.conversationId ? undefined : agent.forkOf;
  return { ...agent, conversationId: id, assumed: undefined, transcript: undefined, forkOf };
}

/** OSC 7501, such as `state=blocked:kind=permission:msg=BASE64`. A record with an `id` is a subagent's. */
export function takeStatus(agent: AgentRecord, data: string, at: number): AgentRecord {
  const fields = new Map(data.split(':').map((field) => field.split('=', 2) as [string, string]));
  const state = STATUS_STATES.get(fields.get('state'));
  if (!state || fields.has('id')) return agent;
  // Codex follows `done` with `idle`, which is no news.
  const next = state === 'idle' && hasEnded(agent.state) ? agent : enter(agent, state, at);
  const message = isBusy(state) || state === 'error' ? fields.get('msg') : undefined;
  const step = asStep(Buffer.from(message ?? '', 'base64').toString()) ?? next.step;
  return doubt({ ...next, step, source: 'status' });
}

export interface HookEvent {
  event: string;
  fields: Map<string, string>;
  at: number;
}

export function takeHook(agent: AgentRecord, hooks: Hooks, { event, fields, at }: HookEvent): AgentRecord {
  if (!Object.hasOwn(hooks.events, event)) return agent;
  const field = (key = '') => fields.get(key);
  const [id, tool, transcript] = [hooks.id, hooks.tool, hooks.transcript].map(field);
  const isSubagent = field(hooks.subagent) !== undefined;
  let next = id === undefined || isSubagent ? agent : bind(agent, id);
  if (transcript && !isSubagent) next = { ...next, transcript };

  const hasSwitched = agent.conversationId !== null && next.conversationId !== agent.conversationId;
  const state = hooks.events[event] ?? (hasSwitched && !isBusy(agent.state) ? 'idle' : undefined);
  const isHeeded = agent.source !== 'status' || state === 'idle';
  if (state && isHeeded && (!isSubagent || isBusy(state))) next = enter(next, state, at);
  if (tool) {
    const subject = hooks.subjects.map(field).find(Boolean) ?? '';
    next = { ...next, step: asStep(`${tool} ${/^\/\S+$/.test(subject) ? basename(subject) : subject}`) };
  }
  return { ...next, source: agent.source === 'status' ? 'status' : 'hook' };
}

/** Beside hooks, a title tells only what they do not: that a question was answered, or a turn interrupted. */
export function takeTitleState(agent: AgentRecord, said: State | 'ready', at: number): AgentRecord {
  const { source = 'title', state } = agent;
  if (source === 'status' || (source === 'hook' && hasEnded(state))) return agent;
  const afterTurn = source === 'title' && state === 'working' ? 'done' : 'idle';
  const next = said !== 'ready' ? said : isBusy(state) ? afterTurn : state;
  return doubt({ ...enter(agent, next, at), source });
}
