// `npm run bench [-- SECTION…]`
import { availableParallelism, cpus } from 'node:os';
import * as attach from './attach';
import * as commands from './commands';
import * as editor from './editor';
import { history } from './history';
import * as scale from './scale';
import * as verbs from './verbs';

const sections = { ...attach, ...verbs, ...scale, history, ...editor, ...commands };

async function main(names) {
  const unknown = names.find((name) => !(name in sections));
  if (unknown)
    throw new Error(`No section is called ${unknown}. There are: ${Object.keys(sections).join(', ')}.`);
  console.log(
    `${availableParallelism()} cores of ${cpus()[0].model}, ${process.platform}, Node ${process.versions.node}`,
  );
  for (const name of names.length > 0 ? names : Object.keys(sections)) await sections[name]();
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error);
  process.exit(1);
});
