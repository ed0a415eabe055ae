import type { Registry } from '../terminals/registry';
import type { Terminal } from '../terminals/terminal';
import { waitForText } from '../terminals/text-wait';
import type { Client, Handlers } from './connection';

export function terminalHandlers(registry: Registry, client: Client) {
  const report = (terminal: Terminal) => client.emit('terminal/changed', terminal.info);
  client.gone.addEventListener('abort', () => registry.events.off('changed', report));

  async function list(all = false) {
    await registry.foregrounds.refreshStale();
    return registry.all.filter(({ record }) => all || record.collection === 'active').map(({ info }) => info);
  }

  return {
    'terminal/create': async (request) => (await registry.create(request)).info,
    'terminal/list': ({ all }) => list(all),
    'terminal/watch': () => {
      registry.events.off('changed', report).on('changed', report);
      return list();
    },
    'terminal/find': ({ terminal }) => registry.find(terminal).info,
    'terminal/get': async ({ terminal: reference }) => {
      const terminal = registry.find(reference);
      const busy = await terminal.isBusy();
      return { ...terminal.info, busy };
    },
    'terminal/update': async ({ terminal: reference, ...changes }) => {
      const terminal = registry.find(reference);
      await terminal.update(changes);
      return terminal.info;
    },
    'terminal/input': async ({ terminal, sender, sequence, data }) => {
      await registry.find(terminal).running.input(sender, sequence, Buffer.from(data, 'base64'));
      return null;
    },
    'terminal/read': ({ terminal, scrollback }) => ({ text: registry.find(terminal).text({ scrollback }) }),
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
      run.scheduleUpkeep();
      return null;
    },
    'terminal/close': async ({ terminal: reference }) => {
      const terminal = registry.find(reference);
      await terminal.end('closed', { collection: 'trashed' });
      return terminal.info;
    },
  } satisfies Partial<Handlers>;
}
