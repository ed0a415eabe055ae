import * as vscode from 'vscode';
import type { ConversationInfo } from '../../ptyhost/protocol/history-messages';
import type { Environment } from '../../ptyhost/protocol/terminal';
import { inert } from '../../ptyhost/protocol/text';
import { goTo } from '../actions/targets';
import type { Services } from '../services';
import { keyOf, placeOf } from './cards';
import type { Feed } from './feed';
import { answer, atKeyboard, interrupt } from './keyboard';
import type { ParamsOf, RequestName, ResultOf } from './messages';

const MAX_CONVERSATIONS = 2000;

export type Handlers = {
  [Name in RequestName]: (params: ParamsOf<Name>) => ResultOf<Name> | Promise<ResultOf<Name>>;
};

async function run(command: string, ...args: unknown[]): Promise<void> {
  await vscode.commands.executeCommand(`holdfast.${command}`, ...args);
}

export function cardHandlers({ host }: Services, feed: Feed) {
  return {
    preview: ({ keys }) => feed.preview(keys),
    goTo: ({ key }) => goTo(feed.refOf(key)),
    watch: ({ key }) => goTo(feed.refOf(key), { readOnly: true, editor: true }),
    answer: ({ key, text }) => atKeyboard(host.folder, feed.refOf(key), (keyboard) => answer(keyboard, text)),
    interrupt: ({ key }) => atKeyboard(host.folder, feed.refOf(key), interrupt),
    close: ({ key }) => run('closeTerminals', [feed.refOf(key)]),
    newTerminal: () => run('newTerminal'),
    float: () => run('floatOverview'),
  } satisfies Partial<Handlers>;
}

/** This window's variables say nothing of where another machine's agents keep their transcripts. */
const environmentFor = (ssh: string | undefined) => (ssh ? {} : (process.env as Environment));

export function historyHandlers({ machines }: Services) {
  const listed = new Map<string, ConversationInfo & { ssh?: string }>();
  const find = (key: string) => {
    const conversation = listed.get(key);
    if (!conversation) throw new Error('That conversation is no longer in the overview.');
    return conversation;
  };
  const open = (command: string, key: string) => {
    const { agent, id, folder, ssh } = find(key);
    return run(command, { agent, id, cwd: folder ?? undefined, ssh });
  };

  return {
    async history({ machine }) {
      const ssh = machine || undefined;
      const params = { environment: environmentFor(ssh), limit: MAX_CONVERSATIONS };
      const found = await machines.of({ ssh }).request('history/list', params);
      const conversations = found.conversations.map((conversation) => {
        const { path, environment, folder, title, recap, ...rest } = conversation;
        const key = keyOf(`${rest.agent}/${rest.id}`, ssh);
        listed.set(key, { ...conversation, ssh });
        const project = folder ? placeOf(folder, ssh) : null;
        return { ...rest, key, project, title: title && inert(title), recap: recap && inert(recap) };
      });
      return { ...found, conversations };
    },
    resume: ({ key }) => open('resumeConversation', key),
    fork: ({ key }) => open('forkConversation', key),
    goToConversation: ({ key }) => {
      const { terminal, ssh } = find(key);
      if (!terminal) throw new Error('No terminal has that conversation.');
      return goTo({ id: terminal.id, ssh });
    },
    async usage({ machine, since, timeZone }) {
      const ssh = machine || undefined;
      const { rows, problems } = await machines.of({ ssh }).request('history/usage', {
        environment: environmentFor(ssh),
        by: ['day', 'model', 'project'],
        since,
        timeZone,
      });
      const places = rows.flatMap(({ project }) => (project ? [[project, placeOf(project, ssh)]] : []));
      return { rows, problems, projects: Object.fromEntries(places) };
    },
  } satisfies Partial<Handlers>;
}
