// The page's only way out.
import { useEffect, useState } from 'preact/hooks';
import type { ParamsOf, RequestName, ResultOf, ToPage } from '../extension/overview/messages';

declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): Record<string, unknown> | undefined;
  setState(state: Record<string, unknown>): void;
};

type Message<Type> = Extract<ToPage, { type: Type }>;

const vscode = acquireVsCodeApi();
const pending = new Map<number, (reply: Message<'reply'>) => void>();
let lastId = 0;

/** Returns a function that stops listening. */
export function listen<Type extends ToPage['type']>(type: Type, take: (message: Message<Type>) => void) {
  const listener = ({ data, origin }: MessageEvent) => {
    if (origin === window.origin && data?.type === type) take(data);
  };
  window.addEventListener('message', listener);
  return () => window.removeEventListener('message', listener);
}

listen('reply', (reply) => {
  pending.get(reply.id)?.(reply);
  pending.delete(reply.id);
});

export function ask<Name extends RequestName>(name: Name, params: ParamsOf<Name>): Promise<ResultOf<Name>> {
  const id = ++lastId;
  vscode.postMessage({ id, name, params });
  return new Promise((resolve, reject) => {
    pending.set(id, ({ result, error }) =>
      error === undefined ? resolve(result as ResultOf<Name>) : reject(new Error(error)),
    );
  });
}

/** Asks again whenever `params` change, and for `reload`. */
export function useAnswer<Name extends RequestName>(name: Name, params: ParamsOf<Name>) {
  const question = JSON.stringify(params);
  const [round, setRound] = useState(0);
  const [answer, setAnswer] = useState<{ question: string; result?: ResultOf<Name>; error?: string }>();
  useEffect(() => {
    let isWanted = true;
    ask(name, params).then(
      (result) => isWanted && setAnswer({ question, result }),
      (error: Error) => isWanted && setAnswer({ question, error: error.message }),
    );
    return () => {
      isWanted = false;
    };
  }, [question, round]);
  return { ...(answer?.question === question ? answer : {}), reload: () => setRound(round + 1) };
}

/** One of `choices`, at first the first, which outlasts a reload of the window. */
export function useChoice<Choice>(name: string, choices: readonly [Choice, ...Choice[]]) {
  const [chosen, setChosen] = useState(vscode.getState()?.[name]);
  const choose = (choice: Choice) => {
    vscode.setState({ ...vscode.getState(), [name]: choice });
    setChosen(choice);
  };
  return [choices.find((choice) => choice === chosen) ?? choices[0], choose] as const;
}
