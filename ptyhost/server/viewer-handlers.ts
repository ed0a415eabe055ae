import { HoldfastError } from '../protocol/errors';
import type { Registry } from '../terminals/registry';
import type { Viewer } from '../terminals/viewing/viewer';
import type { Client, Handlers } from './connection';

export function viewerHandlers(registry: Registry, client: Client) {
  let viewer: Viewer | undefined;
  client.gone.addEventListener('abort', () => viewer?.detach());

  return {
    'viewer/attach': ({ terminal: reference, ...attachment }) => {
      const terminal = registry.find(reference);
      viewer?.detach();
      viewer = (terminal.run ?? terminal.running).audience.add(attachment, client.emit);
      return { id: terminal.id };
    },
    'viewer/input': async ({ sequence, data }) => {
      if (!viewer) throw new HoldfastError('InvalidParams', 'Send viewer/attach before viewer/input.');
      await viewer.input(sequence, Buffer.from(data, 'base64'));
      return null;
    },
    'viewer/resize': ({ size, settling = false }) => viewer?.resize(size, settling),
    'viewer/shown': ({ bytes }) => viewer?.feed.shown(bytes),
  } satisfies Partial<Handlers>;
}
