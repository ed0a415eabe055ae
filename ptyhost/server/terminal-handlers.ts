import { plainTextOf } from '../terminals/last-screen';
import type { Registry } from '../terminals/registry';
import { waitForText } from '../terminals/text-wait';
import type { Client, Handlers } from './connection';

export function terminalHandlers(registry: Registry, client: Client) {
  return {
    'terminal/create': async (request) => (await registry.create(request)).info,
    'terminal/find': async ({ terminal, prefer }) => {
      await registry.foregrounds.refreshStale();
      return registry.find(terminal, prefer).info;
    },
    'terminal/get': async ({ terminal: reference }) => {
      const terminal = registry.find(reference);
      const busy = await terminal.isBusy();
      return { ...terminal.info, busy };
    },
    'terminal/input': async ({ terminal, sender, sequence, data }) => {
      await registry.find(terminal).running.input(sender, sequence, Buffer.from(data, 'base64'));
      return null;
    },
    'terminal/read': ({ terminal, scrollback }) => ({
      text: plainTextOf(registry.find(terminal), { scrollback }),
    }),
    'terminal/waitForExit': ({ terminal }) => registry.find(terminal).ended(client.gone),
    'terminal/waitForText': async ({ terminal, pattern }) => ({
      match: await waitForText(registry.find(terminal), pattern, client.gone),
    }),
    'terminal/clear': ({ terminal }) => {
      registry.find(terminal).running.clear();
      return null;
    },
    'terminal/repaint': ({ terminal, pid }) => {
      const run = registry.find(terminal).running;
      for (const viewer of run.audience.viewers) {
        if (viewer.attachment.tab?.pid !== pid) continue;
        viewer.feed.repaint();
        viewer.probe();
      }
      run.upkeep.schedule();
      return null;
    },
  } satisfies Partial<Handlers>;
}
