import type { Registry } from '../terminals/registry';
import type { Handlers } from './connection';

export function historyHandlers(_registry: Registry) {
  return {} satisfies Partial<Handlers>;
}
