import type { Environment } from '../../protocol/terminal';

/** The environment that VS Code gave the tab, without what the launcher changed in order to run the viewer. */
export function shellEnvironment(viewerEnvironment: NodeJS.ProcessEnv): Environment {
  const { ELECTRON_RUN_AS_NODE: _, HOLDFAST_TAB_NODE_OPTIONS: nodeOptions, ...rest } = viewerEnvironment;
  return { ...(rest as Environment), ...(nodeOptions !== undefined && { NODE_OPTIONS: nodeOptions }) };
}
