/** What a window tells the viewer of a new tab, through the launcher. It only ever gains optional parts. */
export interface TabOrder {
  /** The state folder. The tab's environment may name another. */
  root: string;
  terminal: string;
  /** Present when the tab is to start the terminal. */
  create?: { workspace: string };
}

/** Asks a tab's viewer to make VS Code read its title again. Any other process ignores this signal. */
export const REFRESH_TITLE_SIGNAL = 'SIGURG';
