import { savedPictureOf } from '../terminals/last-screen';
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
      const { run, info } = terminal;
      // A viewer that was showing it when it ended gets the rest of the output.
      if (run && (run.isAlive || attachment.painted)) viewer = run.audience.add(attachment, client.emit);
      else if (info.ending) {
        const picture = attachment.painted ? '' : savedPictureOf(terminal, registry.settings.scrollback);
        if (picture) client.emit('viewer/output', { data: Buffer.from(picture).toString('base64') });
        client.emit('viewer/ended', info.ending);
      }
      return { id: terminal.id };
    },
    'viewer/input': async ({ sequence, data }) => {
      await viewer?.input(sequence, Buffer.from(data, 'base64'));
      return null;
    },
    'viewer/resize': ({ size, settling = false, garbled = false }) => viewer?.resize(size, settling, garbled),
    'viewer/shown': ({ bytes }) => viewer?.feed.shown(bytes),
  } satisfies Partial<Handlers>;
}
