import * as vscode from 'vscode';
import { installRemotely } from '../../../ptyhost/client/remote-install';
import { checkDestination } from '../../../ptyhost/client/ssh';
import { UNATTENDED } from '../../../ptyhost/client/ssh-route';
import { messageOf } from '../../../ptyhost/protocol/errors';
import type { TerminalInfo } from '../../../ptyhost/protocol/terminal';
import { listedHosts } from '../../machines';
import { asText } from '../../report';
import type { Services } from '../../services';
import { runVerb, withProgress } from '../caller';
import { type Action, goTo, subjectsOf } from '../targets';

function askHost(value: string | undefined): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    prompt: 'A name from your SSH config, or user@host. It must let you in without a prompt.',
    value,
    validateInput(text) {
      try {
        return void checkDestination(text);
      } catch (error) {
        return asText(messageOf(error));
      }
    },
  });
}

export function remoteActions(
  { host, machines }: Services,
  runtimeDirectory: string,
): Record<string, Action> {
  return {
    async installOnHost(first) {
      const ssh = await askHost(subjectsOf([first])[0]?.place?.ssh);
      if (!ssh) return;
      const version = await withProgress(`Installing Holdfast on ${ssh}…`, () =>
        installRemotely(ssh, runtimeDirectory, UNATTENDED),
      );
      const settings = vscode.workspace.getConfiguration('holdfast');
      const listed = listedHosts();
      if (listed.includes(ssh)) void machines.of({ ssh }).mirror.refresh();
      else await settings.update('remoteHosts', [...listed, ssh], vscode.ConfigurationTarget.Global);
      void vscode.window.showInformationMessage(
        asText(`Holdfast ${version} is on ${ssh}, which the sidebar lists.`),
      );
    },
    async newOnHost(first) {
      const { ssh, folder = '.' } = subjectsOf([first])[0]?.place ?? {};
      const { id } = await runVerb<TerminalInfo>(host, ssh, 'new', `--cwd=${folder}`);
      await goTo({ id, ssh });
    },
  };
}
