// Name, list, emoji, icon, colour, note and link.
import codicons from '@vscode/codicons/src/template/mapping.json';
import * as vscode from 'vscode';
import { MAX_NAME_LENGTH, MAX_NOTE_LENGTH } from '../../../ptyhost/protocol/limits';
import { COLORS } from '../../../ptyhost/protocol/look';
import type { TerminalInfo } from '../../../ptyhost/protocol/terminal';
import { withoutIcons } from '../../report';
import type { Services } from '../../services';
import { type Action, allTargets, chooseTargets, inBatches, isActive, type Target } from '../targets';

type Mark = 'name' | 'list' | 'emoji' | 'icon' | 'color' | 'note' | 'link';
/** Null clears the mark, and undefined is a cancelled question. */
type Answer = string | null | undefined;
interface Choice extends vscode.QuickPickItem {
  value: Answer;
}

const WEB_ADDRESS = /^https?:\/\/\S+$/i;
const EMOJI = {
  '👀': 'to review',
  '🚧': 'in progress',
  '✅': 'done',
  '🔥': 'urgent',
  '🐛': 'bug',
  '🧪': 'experiment',
  '🚀': 'release',
  '⭐': 'favourite',
};

const capitalized = (word: string) => word.replace(/^./, (first) => first.toUpperCase());

export const themeColorOf = (color: string) => new vscode.ThemeColor(`terminal.ansi${capitalized(color)}`);

async function askText(prompt: string, value: string | null, limit: number): Promise<Answer> {
  const text = await vscode.window.showInputBox({
    prompt,
    value: value ?? '',
    validateInput: ({ length }) => (length > limit ? `Use at most ${limit} characters.` : undefined),
  });
  return text === undefined ? undefined : text.trim() || null;
}

export async function askLink(value: string | null): Promise<Answer> {
  const text = await vscode.window.showInputBox({
    prompt: 'Link to an issue, a card or any other page',
    value: value ?? '',
    validateInput: (text) =>
      !text.trim() || WEB_ADDRESS.test(text.trim()) ? undefined : 'Enter an http or https address.',
  });
  return text === undefined ? undefined : text.trim() || null;
}

/** A choice without a value leads to `askOther`. */
async function askChoice(placeHolder: string, choices: Choice[], askOther?: () => Promise<Answer>) {
  const items = [...choices, { label: 'None', value: null }];
  const picked = await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true });
  return picked && (picked.value === undefined ? askOther?.() : picked.value);
}

export async function askList(services: Services): Promise<Answer> {
  const targets = await allTargets(services);
  const lists = new Set(targets.flatMap(({ terminal }) => (isActive(terminal) && terminal.list) || []));
  const choices = [...lists].sort().map((value) => ({ label: withoutIcons(value), value }));
  return askChoice(
    'Choose a list',
    [...choices, { label: 'New List…', value: undefined }],
    async () => (await askText('Name of the list', null, MAX_NAME_LENGTH)) ?? undefined,
  );
}

function askEmoji({ emoji }: TerminalInfo): Promise<Answer> {
  const choices = Object.entries(EMOJI).map(([value, description]) => ({ label: value, description, value }));
  return askChoice('Choose an emoji', [...choices, { label: 'Other…', value: undefined }], () =>
    askText('An emoji', emoji, MAX_NAME_LENGTH),
  );
}

function askIcon(): Promise<Answer> {
  const choices = Object.values(codicons).flatMap(([value, ...aliases]) =>
    value
      ? { label: value, description: aliases.join(', '), iconPath: new vscode.ThemeIcon(value), value }
      : [],
  );
  return askChoice('Choose an icon', choices);
}

function askColor(): Promise<Answer> {
  const choices = COLORS.map((value) => ({ label: capitalized(value), value }));
  return askChoice('Choose a colour', choices);
}

export async function setMark(targets: Target[], mark: Mark, value: Answer): Promise<void> {
  if (value === undefined) return;
  await inBatches(targets, ({ machine, ref }) =>
    machine.request('terminal/update', { terminal: ref.id, [mark]: value }),
  );
}

export function markActions(services: Services): Record<string, Action> {
  const change =
    (mark: Mark, to: string, ask: (first: TerminalInfo) => Promise<Answer>): Action =>
    async (...args) => {
      const targets = await chooseTargets(services, args, { to, accepts: isActive });
      if (targets[0]) await setMark(targets, mark, await ask(targets[0].terminal));
    };
  return {
    rename: change('name', 'rename', ({ name }) => askText('Name of the terminal', name, MAX_NAME_LENGTH)),
    moveToList: change('list', 'move to a list', () => askList(services)),
    setEmoji: change('emoji', 'mark', askEmoji),
    setIcon: change('icon', 'give an icon', askIcon),
    setColor: change('color', 'give a colour', askColor),
    setNote: change('note', 'write a note on', ({ note }) => askText('Note', note, MAX_NOTE_LENGTH)),
    setLink: change('link', 'link', ({ link }) => askLink(link)),
    async openLink(...args) {
      const accepts = ({ link }: TerminalInfo) => WEB_ADDRESS.test(link ?? '');
      for (const { terminal } of await chooseTargets(services, args, { to: 'open a link from', accepts })) {
        await vscode.env.openExternal(vscode.Uri.parse(terminal.link ?? '', true));
      }
    },
  };
}
