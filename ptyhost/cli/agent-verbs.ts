import type { Command } from 'commander';

export const agentVerbs: ((program: Command) => void)[] = [];
