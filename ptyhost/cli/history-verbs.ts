import type { Command } from 'commander';
import { addHistory } from './history';
import { addUsage } from './usage';

export const historyVerbs: ((program: Command) => void)[] = [addHistory, addUsage];
