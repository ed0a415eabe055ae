// What an agent tells through the terminal's title.
import { readdir } from 'node:fs/promises';
import { join, parse } from 'node:path';
import type { AgentRecord } from '../../terminals/storage/agent-record';
import type { Manifest } from '../manifest';
import { agentHome } from '../manifests';
import { bind, takeTitleState } from './state';

const MAX_TITLE_LENGTH = 500;

export interface Title {
  text: string;
  previous: string;
}

function read({ titles }: Manifest, { text, previous }: Title) {
  for (const { match, state, completeFrom, leaves } of titles) {
    const matched = match.exec(text);
    if (matched)
      return {
        state,
        completeFrom,
        id: matched.groups?.id,
        hasLeft: text !== previous && leaves?.test(previous),
      };
  }
  return undefined;
}

/** Passes on the titles that mean something new to some agent. A spinner changes the title ten times a second. */
export class TitleFilter {
  private previous = '';
  private meaning = '';

  take(manifests: Manifest[], data: string): Title | undefined {
    const title = { text: data.slice(0, MAX_TITLE_LENGTH), previous: this.previous };
    const readings = manifests.map((manifest) => read(manifest, title));
    const meaning = JSON.stringify(readings);
    const isNews = readings.some((reading) => reading && (reading.hasLeft || meaning !== this.meaning));
    this.previous = title.text;
    this.meaning = meaning;
    return isNews ? title : undefined;
  }
}

/** Null unless exactly one file's name begins so. */
async function complete(start: string, folder: string): Promise<string | null> {
  const names = await readdir(folder).catch(() => []);
  const [only, other] = names.filter((name) => name.startsWith(start));
  return only && !other ? parse(only).name : null;
}

export async function takeTitle(
  agent: AgentRecord,
  manifest: Manifest,
  title: Title,
  at: number,
): Promise<AgentRecord> {
  const { state, completeFrom, id, hasLeft } = read(manifest, title) ?? {};
  let next = hasLeft ? bind(agent, null) : agent;
  if (id && completeFrom) {
    const folder = join(agentHome(manifest, agent.setup.environment ?? {}, agent.setup.cwd), completeFrom);
    const known = !agent.assumed && agent.conversationId?.startsWith(id) ? agent.conversationId : undefined;
    next = bind(agent, known ?? (await complete(id, folder)));
  } else if (id) next = bind(agent, id);
  return state ? takeTitleState(next, state, at) : next;
}
