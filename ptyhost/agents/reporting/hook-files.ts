// The files through which each kind of agent is told to run Holdfast's hook.
import type { Hooks } from '../manifest';

export const HOOK_VARIABLE = 'HOLDFAST_HOOK';

/** It names no path, so it is harmless outside Holdfast, on another machine, and after Holdfast is gone. */
function command(agent: string, event: string): string {
  return `"$(printenv ${HOOK_VARIABLE})" ${agent} ${event} "$PPID" 2>/dev/null || cat >/dev/null`;
}

/** The entry of one event in the `hooks` of Claude Code, Codex and Gemini CLI. */
export function hookGroup(agent: string, event: string, entry: Hooks['entry'] = {}) {
  return { hooks: [{ ...entry, type: 'command', command: command(agent, event) }] };
}

/** Runs hooks one after the other, so that they are heard in order, and never makes the agent wait. */
const reporter = (agent: string) => `// Written by Holdfast. It does nothing outside a Holdfast terminal.
import { execFile } from 'node:child_process';

const hook = process.env.${HOOK_VARIABLE};
let queue = Promise.resolve();

function report(event, fields = {}) {
  const run = (resolve) =>
    execFile(hook, ['${agent}', event, String(process.pid)], resolve)
      .stdin.on('error', resolve)
      .end(JSON.stringify(fields));
  if (hook) queue = Promise.allSettled([queue.then(() => new Promise(run))]);
}

function step(tool_name, { filePath, path, command, pattern } = {}) {
  return { tool_name, file_path: filePath ?? path, command, pattern };
}
`;

const OPENCODE_PLUGIN = `
export const Holdfast = async () => {
  const subagents = new Set();
  let current;
  let isBusy = false;
  const open = (session_id) => {
    if (subagents.has(session_id)) return;
    current = session_id;
    report('opened', { session_id });
  };
  const turn = (event) => {
    if (isBusy !== (event === 'busy')) report(event);
    isBusy = event === 'busy';
  };
  report('opened');
  return {
    'chat.message': async ({ sessionID }) => open(sessionID),
    'tool.execute.before': async ({ tool }, { args }) => report('busy', step(tool, args)),
    event: async ({ event: { type, properties: { info, sessionID, status, error } = {} } }) => {
      if (type.startsWith('session.') && info?.parentID) subagents.add(info.id);
      if (type === 'session.created') open(info.id);
      if (/^(permission|question)\\.asked$/.test(type)) report('asked');
      if (/^(permission|question)\\.re(plied|jected)$/.test(type)) report('busy');
      if (sessionID !== current) return;
      if (type === 'session.status') turn(status.type === 'idle' ? 'finished' : 'busy');
      if (type === 'session.error') turn(error?.name === 'MessageAbortedError' ? 'interrupted' : 'failed');
    },
  };
};
`;

const PI_EXTENSION = `
export default (pi) => {
  pi.on('session_start', (_event, { sessionManager }) =>
    report('opened', { session_id: sessionManager.getSessionId(), transcript_path: sessionManager.getSessionFile() }),
  );
  pi.on('agent_start', () => report('busy'));
  pi.on('tool_execution_start', ({ toolName, args }) => report('busy', step(toolName, args)));
  pi.on('agent_end', () => report('finished'));
};
`;

export function hookFile(agent: string, { style, events, entry: extra }: Hooks): string {
  const json = (entry: (event: string) => object, more = {}) => {
    const hooks = Object.fromEntries(Object.keys(events).map((event) => [event, [entry(event)]]));
    return `${JSON.stringify({ ...more, hooks }, null, 2)}\n`;
  };
  switch (style) {
    case 'groups':
      return json((event) => hookGroup(agent, event, extra));
    case 'copilot':
      return json((event) => ({ type: 'command', bash: command(agent, event) }), { version: 1 });
    case 'opencode':
      return reporter(agent) + OPENCODE_PLUGIN;
    case 'pi':
      return reporter(agent) + PI_EXTENSION;
  }
}
