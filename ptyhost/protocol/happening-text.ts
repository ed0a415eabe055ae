import type { Happening } from './attention-messages';

export function duration(seconds: number): string {
  if (seconds < 59.5) return `${Math.round(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

function outcome({ exitCode, seconds }: { exitCode: number | null; seconds: number | null }): string {
  const verb = exitCode ? `failed with code ${exitCode}` : exitCode === 0 ? 'finished' : 'ended';
  return seconds === null ? verb : `${verb} after ${duration(seconds)}`;
}

const AGENT_VERBS = {
  waiting: 'is waiting for you',
  done: 'has finished',
  error: 'has failed',
  working: 'is working',
  idle: 'is idle',
};

/** One sentence, the same in notifications, views and the CLI. */
export function describeHappening(happening: Happening): string {
  switch (happening.type) {
    case 'command':
      return `${happening.text ?? 'A command'} ${outcome(happening)}`;
    case 'agent':
      return `${happening.label} ${AGENT_VERBS[happening.state]}${happening.text ? `: ${happening.text}` : ''}`;
    case 'alert':
      return happening.text ?? 'The bell rang';
    case 'exit':
      return `The process ${outcome(happening)}`;
  }
}
