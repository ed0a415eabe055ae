// The viewer of a VS Code tab. The launcher starts it as `tab.js ORDER SHELL [ARGUMENT…]`.
import { basename } from 'node:path';
import { messageOf } from '../../protocol/errors';
import type { TabOrder } from '../../protocol/tab-order';
import type { Program } from '../../protocol/terminal';
import { stateFolder } from '../../system/paths';
import { runPlainShell } from './plain-shell';
import { startReporting } from './reporter';
import { shellEnvironment } from './shell-environment';
import { showInTab } from './show';

async function main([orderText = '', file = '', ...args]: string[]): Promise<number> {
  const shell: Program = { kind: 'shell', file, args };
  const environment = shellEnvironment(process.env);
  process.title = basename(file);
  try {
    const order: TabOrder = JSON.parse(orderText);
    const folder = stateFolder({ HOLDFAST_HOME: order.root });
    const reporter = await startReporting(folder, order, environment.VSCODE_NONCE);
    return await showInTab(folder, order, shell, environment, reporter).finally(reporter.withdraw);
  } catch (error) {
    return runPlainShell(messageOf(error), shell, environment);
  }
}

void main(process.argv.slice(2)).then(process.exit);
