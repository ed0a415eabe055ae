import type { Registry } from '../terminals/registry';
import type { Client, Handlers } from './connection';

export function agentHandlers(_registry: Registry, _client: Client) {
  return {} satisfies Partial<Handlers>;
}
