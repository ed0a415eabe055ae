import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Catalog } from '../../../ptyhost/agents/history/catalog';
import { listConversations } from '../../../ptyhost/agents/history/conversations';
import { homesOf } from '../../../ptyhost/agents/history/scope';
import { totalUsage } from '../../../ptyhost/agents/history/usage';
import { loadManifests } from '../../../ptyhost/agents/manifests';
import { describeConversation } from '../../../ptyhost/agents/transcripts/lookup';
import { stateFolder } from '../../../ptyhost/system/paths';
import { Problems } from '../../../ptyhost/terminals/problems';

/** A scratch home, read through the manifests that Holdfast ships. */
class User {
  home = realpathSync(mkdtempSync(join(tmpdir(), 'holdfast-')));
  environment = { HOME: this.home };
  manifests = loadManifests(stateFolder({ HOLDFAST_HOME: this.home }), new Problems(console.error));
  catalog = new Catalog();

  scan() {
    return this.catalog.scan(homesOf(this.manifests, [], this));
  }

  async list(question = {}) {
    const { found } = await this.scan();
    return (await listConversations(found, { holdings: [], ...question })).conversations;
  }

  async usage(question = {}) {
    return totalUsage((await this.scan()).found, { by: [], timeZone: 'UTC', ...question });
  }

  describe(agent, id, more = {}) {
    const { transcripts } = this.manifests.find(({ name }) => name === agent);
    return describeConversation(transcripts, { id, cwd: this.home, environment: this.environment, ...more });
  }
}

export async function withUser(work) {
  const user = new User();
  try {
    await work(user);
  } finally {
    rmSync(user.home, { recursive: true, force: true });
  }
}

export const asUser = (test) => () => withUser(test);
