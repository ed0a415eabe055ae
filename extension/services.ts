import type { Host } from './host';
import type { Machines } from './machines';
import type { Tabs } from './tabs/tabs';
import type { Workspace } from './workspace';

/** What the views and the overview are built on. They act on tabs through commands. */
export interface Services {
  host: Host;
  machines: Machines;
  tabs: Tabs;
  workspace: Workspace;
}
