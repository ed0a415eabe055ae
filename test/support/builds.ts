import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

/** An esbuild plugin that replaces some text of one source file. */
function editing(filter, text, replacement) {
  function load({ path }) {
    const source = readFileSync(path, 'utf8');
    assert.match(source, text);
    return { contents: source.replace(text, replacement), loader: 'ts' };
  }
  return { name: 'edit', setup: ({ onLoad }) => onLoad({ filter }, load) };
}

async function build(directory, options) {
  const { buildRuntime } = await import('../../esbuild.mjs');
  await buildRuntime(directory, options);
  return directory;
}

/** Builds the same source as another release, with another version and, if given, protocol number. */
export function buildRelease(directory, { version, protocol }) {
  const renumber = editing(/protocol\/build\.ts$/, /PROTOCOL = \d+/, `PROTOCOL = ${protocol}`);
  return build(directory, { version, plugins: protocol === undefined ? [] : [renumber] });
}

/** Builds a release whose host dies of any output that holds this word. */
export function buildAllergic(directory, word) {
  const dying = `$& if (bytes.includes('${word}')) process.exit(1);`;
  const plugins = [editing(/running\/display\.ts$/, /write\(bytes: Buffer\).*\{/, dying)];
  return build(directory, { version: '99.0.0', plugins });
}
