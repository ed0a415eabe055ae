// What the overview's page and the extension say to each other. All text in it is anyone's text.
import type { ConversationInfo, UsageRow } from '../../ptyhost/protocol/history-messages';
import type { AgentInfo, TerminalInfo } from '../../ptyhost/protocol/terminal';

export type Status = AgentInfo['state'] | 'running' | 'failed' | 'sleeping';

export interface Place {
  name: string;
  path: string;
}

export interface Card extends Pick<TerminalInfo, 'name' | 'emoji' | 'icon' | 'color' | 'createdAt'> {
  /** Names the terminal among those of all machines. */
  key: string;
  /** Its ssh destination, or nothing for this machine. */
  machine: string;
  project: Place & { isCurrent: boolean };
  branch: string | null;
  status: Status;
  /** When it came into that status, if that is known. */
  since: number | null;
  agent: string | null;
  step: string | null;
  isRunning: boolean;
  isAttached: boolean;
  /** What happened since a person last saw it, the latest last. */
  news: { text: string; at: number; isFailure: boolean }[];
  hasUnreadOutput: boolean;
}

export interface MachineState {
  name: string;
  reach: 'reached' | 'connecting' | 'unreachable';
  cause?: string;
}

export interface Screen {
  text: string;
  columns: number;
}

export type Conversation = Omit<ConversationInfo, 'path' | 'environment' | 'folder'> & {
  key: string;
  project: Place | null;
};

/** What the page may ask. It names terminals and conversations only by the keys that it was given. */
export interface Requests {
  /** Whether a person could see the page. It gets everything anew each time that it is shown. */
  shown(params: { isShown: boolean }): void;
  preview(params: { keys: string[] }): void;
  goTo(params: { key: string }): void;
  watch(params: { key: string }): void;
  answer(params: { key: string; text: string }): void;
  interrupt(params: { key: string }): void;
  close(params: { key: string }): void;
  newTerminal(params: object): void;
  float(params: object): void;
  history(params: { machine: string }): { conversations: Conversation[]; total: number; problems: string[] };
  resume(params: { key: string }): void;
  fork(params: { key: string }): void;
  goToConversation(params: { key: string }): void;
  usage(params: { machine: string; since: string; timeZone: string }): {
    rows: UsageRow[];
    projects: Record<string, Place>;
    problems: string[];
  };
}

export type RequestName = keyof Requests;
export type ParamsOf<Name extends RequestName> = Parameters<Requests[Name]>[0];
export type ResultOf<Name extends RequestName> = ReturnType<Requests[Name]>;

export type ToPage =
  /** With `isWhole`, any card that is not in `changed` is gone. */
  | { type: 'desk'; isWhole: boolean; machines: MachineState[]; changed: Card[]; removed: string[] }
  | { type: 'screen'; key: string; screen: Screen }
  | { type: 'reply'; id: number; result?: unknown; error?: string };
