import type { Command } from 'commander';
import { addAgent } from './agent';
import { addAgents } from './agents';
import { addFork } from './fork';
import { addIntegration } from './integration';
import { addResume } from './resume';

export const agentVerbs: ((program: Command) => void)[] = [
  addAgents,
  addAgent,
  addResume,
  addFork,
  addIntegration,
];
