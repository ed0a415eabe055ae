import type { Command } from 'commander';

export const historyVerbs: ((program: Command) => void)[] = [];
