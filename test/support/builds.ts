import { readFileSync } from 'node:fs';

/** Builds the same source as another release, with another version and, if given, protocol number. */
export async function buildRelease(directory, { version, protocol }) {
  const { buildRuntime } = await import('../../esbuild.mjs');
  const renumber = {
    name: 'renumber',
    setup(build) {
      build.onLoad({ filter: /protocol\/build\.ts$/ }, ({ path }) => ({
        contents: readFileSync(path, 'utf8').replace(/PROTOCOL = \d+/, `PROTOCOL = ${protocol}`),
        loader: 'ts',
      }));
    },
  };
  await buildRuntime(directory, { version, plugins: protocol === undefined ? [] : [renumber] });
  return directory;
}
