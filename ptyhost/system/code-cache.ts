// The entry of each short-lived or often replaced program. `NAME.js` is this file, and runs `NAME.bundle.js` from
// the code that V8 compiled on an earlier run. Node 20 has no such cache of its own.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

/** By then the start is over, and all that it runs has been compiled. */
const WARM_MS = 2000;

const bundle = __filename.replace(/js$/, 'bundle.js');
const cache = `${bundle}.${process.arch}-${process.versions.v8}.cache`;

/** The cache only saves time, so a folder that is read-only, full or gone is no fault. */
function ifPossible<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

const cachedData = ifPossible(() => readFileSync(cache));
const source = `(function (require, __filename, __dirname) {${readFileSync(bundle)}\n})`;
const script = new Script(source, { filename: bundle, cachedData });

if (!cachedData || script.cachedDataRejected) {
  const save = () => {
    process.off('exit', save);
    // V8 trusts what it reads, so the file must be whole.
    ifPossible(() => {
      writeFileSync(`${cache}.${process.pid}`, script.createCachedData(), { mode: 0o600, flush: true });
      renameSync(`${cache}.${process.pid}`, cache);
    });
  };
  process.on('exit', save);
  setTimeout(save, WARM_MS).unref();
}
script.runInThisContext()(require, __filename, __dirname);
