import { once } from 'node:events';

/** Stands in for an editor window: says where the user looks, and collects what the host sends it. */
export async function openWindow(box, presence = {}) {
  const session = await (await box.link()).session();
  const window = {
    session,
    notifications: [],
    set: (changes) =>
      session.request('attention/presence', { workspace: '/w', focused: false, showing: [], ...changes }),
    next: async (event) => (await once(session.events, event))[0],
  };
  session.on('attention/notify', (notification) => window.notifications.push(notification));
  await window.set(presence);
  return window;
}
