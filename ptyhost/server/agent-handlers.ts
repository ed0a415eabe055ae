import { HoldfastError } from '../protocol/errors';
import type { Registry } from '../terminals/registry';
import type { Client, Handlers } from './connection';

function unavailable(): never {
  throw new HoldfastError('UnknownMethod', 'This build has no agent support.');
}

export function agentHandlers(_registry: Registry, _client: Client) {
  return {
    'agent/list': unavailable,
    'agent/integration': unavailable,
    'agent/start': unavailable,
    'agent/open': unavailable,
    'agent/openIn': unavailable,
    'agent/bypassOf': unavailable,
    'agent/wait': unavailable,
  } satisfies Partial<Handlers>;
}
