const rule = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });

module.exports = {
  forbidden: [
    rule('no-cycles', 'No file reaches itself, even through types.', {}, { circular: true }),
    rule('resolvable', 'Every import exists.', {}, { couldNotResolve: true, pathNot: '^vscode$' }),
    rule(
      'faces-use-the-client',
      'The extension, the CLI and the viewer reach the host through client and protocol alone.',
      { path: '^(extension|ptyhost/(cli|viewer|client))/' },
      { path: '^ptyhost/(server|terminals|agents|keeper|screen)/', pathNot: '^ptyhost/screen/reset\\.ts$' },
    ),
    rule(
      'vscode-in-extension',
      'Only the extension imports vscode.',
      { pathNot: '^extension/' },
      { path: '^vscode$' },
    ),
    rule(
      'host-stands-alone',
      'The host knows no face.',
      { path: '^ptyhost/' },
      { path: '^(extension|webview)/' },
    ),
    rule(
      'pty-in-keeper',
      'Only the keeper touches node-pty.',
      { pathNot: '^ptyhost/keeper/' },
      { path: 'node-pty' },
    ),
    rule(
      'keeper-stays-small',
      'A keeper runs for weeks, so it parses nothing and knows no terminal.',
      { path: '^ptyhost/keeper/' },
      { path: '^ptyhost/', pathNot: '^ptyhost/(keeper|protocol|system|wire)/' },
    ),
    rule(
      'protocol-is-pure',
      'The protocol imports no Node and nothing else of ours.',
      { path: '^ptyhost/protocol/' },
      { pathNot: '^(ptyhost/protocol|node_modules/(zod|semver))/' },
    ),
    rule(
      'screen-does-no-io',
      'The screen is a pure function of its bytes.',
      { path: '^ptyhost/screen/' },
      { pathNot: '^(ptyhost/(screen|protocol)/|node_modules/@xterm/|(node:)?(zlib|buffer|v8)$)' },
    ),
    rule(
      'clients-start-quickly',
      'zod takes longer to load than a viewer takes to start, so clients import only the types of schemas.',
      { path: '^(extension|ptyhost/(cli|viewer|client|keeper|system|wire))/' },
      {
        path: '^(node_modules/zod/|ptyhost/protocol/(messages|terminal|settings)\\.ts$)',
        dependencyTypesNot: ['type-only'],
      },
    ),
    rule(
      'webview-imports-types',
      'The page shares only types with the rest.',
      { path: '^webview/' },
      { path: '^(extension|ptyhost)/', dependencyTypesNot: ['type-only'] },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['node', 'import', 'require', 'default'],
    },
  },
};
