// Stands in for node-gyp-build in the bundles, where the SQLite addon lies beside node-pty's.
const { join } = require('node:path');

module.exports = () =>
  require(join(__dirname, 'prebuilds', `${process.platform}-${process.arch}`, 'sqlite.node'));
