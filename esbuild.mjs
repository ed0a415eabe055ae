import { chmodSync, cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as esbuild from 'esbuild';
import manifest from './package.json' with { type: 'json' };
import { noticesFor } from './scripts/notices.mjs';

const root = fileURLToPath(new URL('.', import.meta.url));
const PLATFORMS = ['linux-x64', 'linux-arm64', 'darwin-x64', 'darwin-arm64'];

/** Each process gets a bundle of its own, so that it loads only what it runs. */
const RUNTIME = {
  host: 'ptyhost/server/main.ts',
  history: 'ptyhost/agents/history/worker.ts',
  keeper: 'ptyhost/keeper/main.ts',
  cli: 'ptyhost/cli/main.ts',
  tab: 'ptyhost/viewer/tab/main.ts',
};

/** Someone waits for each start of these, so they start through a code cache. */
const CACHED = ['host', 'cli', 'tab'];

/** Every file whose code is shipped. The addons are copied, and not bundled. */
const shipped = new Set(['node_modules/node-pty/prebuilds']);

async function build(options) {
  const { metafile } = await esbuild.build({ ...options, metafile: true });
  for (const input of Object.keys(metafile.inputs)) shipped.add(input);
}

const common = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  // jsonc-parser's CommonJS build hides its imports from bundlers.
  mainFields: ['module', 'main'],
  target: 'node20',
  minifyWhitespace: true,
  minifySyntax: true,
  // A script that starts through the cache cannot import().
  supported: { 'dynamic-import': false },
  loader: { '.sh': 'text' },
  alias: { 'node-gyp-build': './ptyhost/agents/transcripts/sqlite-addon.cjs' },
  // Libraries pass it to createRequire, which takes a path too.
  define: { 'import.meta.url': '__filename' },
  logLevel: 'warning',
};

/** The only rule that loads code on demand reads key files, is never used, and would add a megabyte. */
const withoutKeyFileRule = {
  name: 'without-key-file-rule',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\/index-/ }, ({ kind, importer }) =>
      kind === 'dynamic-import' && importer.includes('@secretlint') ? { external: true } : undefined,
    ),
};

/** Builds the folder that is staged on the user's machine. Tests pass options to stand in for other releases. */
export async function buildRuntime(outdir, { version = manifest.version, plugins = [] } = {}) {
  const entryPoints = Object.entries(RUNTIME).map(([name, path]) => ({
    in: path,
    out: CACHED.includes(name) ? `${name}.bundle` : name,
  }));
  await build({ ...common, entryPoints, outdir, plugins: [withoutKeyFileRule, ...plugins] });
  await build({
    ...common,
    entryPoints: CACHED.map((name) => ({ in: 'ptyhost/system/code-cache.ts', out: name })),
    outdir,
    banner: { js: '#!/usr/bin/env node' },
  });
  chmodSync(join(outdir, 'cli.js'), 0o755);
  for (const platform of PLATFORMS) {
    const addon = join('prebuilds', platform);
    cpSync(join(root, 'node_modules', 'node-pty', addon), join(outdir, addon), { recursive: true });
    const sqlite = join(
      root,
      'node_modules/@photostructure/sqlite',
      addon,
      '@photostructure+sqlite.glibc.node',
    );
    cpSync(sqlite, join(outdir, addon, 'sqlite.node'));
  }
  cpSync(join(root, 'ptyhost/cli/holdfast.sh'), join(outdir, 'holdfast'));
  // A package.json further up, in the user's home, must not turn the bundles into ES modules.
  writeFileSync(join(outdir, 'package.json'), JSON.stringify({ type: 'commonjs' }));
  writeFileSync(join(outdir, 'build.json'), JSON.stringify({ version, builtAt: Date.now() }));
}

/** The overview's page: main.js, main.css and the icon font. */
function buildPage(outdir) {
  return build({
    absWorkingDir: root,
    entryPoints: ['webview/main.tsx'],
    outdir,
    bundle: true,
    minify: true,
    target: 'es2023',
    loader: { '.ttf': 'file' },
    logLevel: 'warning',
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const dist = join(root, 'dist');
  rmSync(dist, { recursive: true, force: true });
  await buildRuntime(join(dist, 'runtime'));
  await buildPage(join(dist, 'webview'));
  await build({
    ...common,
    entryPoints: { extension: 'extension/main.ts' },
    outdir: dist,
    external: ['vscode'],
  });
  writeFileSync(join(dist, 'runtime/THIRD-PARTY-NOTICES.txt'), noticesFor(shipped));
}
