import { useEffect, useState } from 'preact/hooks';
import type { ParamsOf, RequestName } from '../extension/overview/messages';
import { Icon, IconButton } from './controls';
import { ask } from './extension';

const notices = new EventTarget();
const tell = (type: 'said' | 'failed', detail: string) =>
  notices.dispatchEvent(new CustomEvent(type, { detail }));

/** For a screen reader alone. */
export const announce = (text: string) => tell('said', text);

/** Asks the extension to do something, and shows why if it cannot. Resolves with whether it was done. */
export function act<Name extends RequestName>(name: Name, params: ParamsOf<Name>): Promise<boolean> {
  return ask(name, params).then(
    () => true,
    (error: Error) => {
      tell('failed', error.message);
      return false;
    },
  );
}

function useNotice(type: 'said' | 'failed') {
  const [event, setEvent] = useState<CustomEvent<string>>();
  useEffect(() => notices.addEventListener(type, (event) => setEvent(event as CustomEvent)), []);
  return [event, () => setEvent(undefined)] as const;
}

export function Notices() {
  const [said] = useNotice('said');
  const [failed, dismiss] = useNotice('failed');
  return (
    <>
      <div role="status" class="unseen">
        {said && <p key={said.timeStamp}>{said.detail}</p>}
      </div>
      {failed && (
        <div role="alert" class="failure" key={failed.timeStamp}>
          <Icon name="error" />
          <span>{failed.detail}</span>
          <IconButton icon="close" label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </>
  );
}
