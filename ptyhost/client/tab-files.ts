// The files through which a window and a tab's viewer talk. Unlike a connection, they outlast a reload.
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Errand, TabReport } from '../protocol/tab-order';
import { PRIVATE_FOLDER, readIfPresent, writeFleeting } from '../system/files';
import type { StateFolder } from '../system/paths';

interface Contents {
  report: TabReport;
  errand: Errand;
}

export function tabsFolder({ machine }: StateFolder): string {
  const path = join(machine, 'tabs');
  mkdirSync(path, { recursive: true, mode: PRIVATE_FOLDER });
  return path;
}

export class TabFile<Kind extends keyof Contents> {
  private readonly path: string;

  constructor(folder: StateFolder, pid: number, kind: Kind) {
    this.path = join(tabsFolder(folder), `${pid}.${kind}`);
  }

  /** A power cut can leave the file empty, since it is not worth a sync. */
  read(): Contents[Kind] | undefined {
    const text = readIfPresent(this.path);
    return text?.endsWith('}') ? JSON.parse(text) : undefined;
  }

  write(content: Contents[Kind]): void {
    writeFleeting(this.path, JSON.stringify(content));
  }

  remove(): void {
    rmSync(this.path, { force: true });
  }
}
