import type * as vscode from 'vscode';
import { registerCommands, registerRefusals } from './commands/register';
import { Host } from './host';
import { DefaultProfile } from './launcher/default-profile';
import { Launchers } from './launcher/launchers';
import { LaunchRequests } from './launcher/requests';
import { Arrivals } from './layout/arrivals';
import { Restore } from './layout/restore';
import { LayoutStore } from './layout/store';
import { Tracker } from './layout/tracker';
import { Machines } from './machines';
import { Offers } from './offers';
import { activateOverview } from './overview/activate';
import { log } from './report';
import { shareSettings } from './settings';
import { Admission } from './tabs/admission';
import { Closer } from './tabs/closer';
import { offerConversations } from './tabs/conversation-prompts';
import { Guide } from './tabs/guide';
import { Names } from './tabs/names';
import { Opener } from './tabs/opener';
import { Reports } from './tabs/reports';
import { Tabs } from './tabs/tabs';
import { activateViews } from './views/activate';
import { Workspace } from './workspace';

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const keep = <T extends vscode.Disposable>(disposable: T): T => {
    context.subscriptions.push(disposable);
    return disposable;
  };
  keep(log);
  if (process.platform === 'win32') {
    const reason =
      'Holdfast does not run on native Windows yet. It works in WSL, Remote-SSH and container windows.';
    keep(registerRefusals(reason));
    return;
  }

  let host: Host;
  let launchers: Launchers;
  try {
    host = await Host.install(context.asAbsolutePath('dist/runtime'));
    launchers = await Launchers.install(host.folder);
  } catch (error) {
    keep(registerRefusals(error));
    return;
  }

  const workspace = new Workspace(context.workspaceState);
  const tabs = keep(new Tabs());
  const opener = new Opener(launchers);
  const machines = keep(new Machines(host));
  const reports = keep(new Reports(host.folder, tabs));
  const guide = new Guide(machines, tabs, workspace, opener, reports);
  const closer = keep(new Closer(host, tabs, workspace, machines, guide));
  const names = keep(new Names(machines, tabs));
  const store = new LayoutStore(context.workspaceState, tabs, workspace, machines);
  const tracker = keep(new Tracker(tabs, reports, store.earlier.arrangement));
  const arrivals = keep(new Arrivals(host, machines, tabs, reports));
  const admission = new Admission(host, tabs, workspace, opener, store, arrivals, closer);
  const defaultProfile = new DefaultProfile(launchers, context.globalState);

  keep(shareSettings(host.folder));
  keep(new LaunchRequests(host.folder, (view, request) => admission.answer(view, request)));
  keep(new Restore({ host, machines, tabs, workspace, opener, reports, store, tracker, arrivals }));
  keep(offerConversations(tabs, reports));
  keep(new Offers(context.globalState, tabs, defaultProfile));
  keep(registerCommands({ host, machines, tabs, workspace, opener, guide, closer, names, defaultProfile }));
  const services = { host, machines, tabs, workspace };
  keep(activateViews(context, services));
  keep(activateOverview(context, services));
}
