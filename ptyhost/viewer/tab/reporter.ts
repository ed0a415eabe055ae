import { TabFile } from '../../client/tab-files';
import type { TabOrder, TabReport } from '../../protocol/tab-order';
import { unless } from '../../system/files';
import type { StateFolder } from '../../system/paths';
import { processes } from '../../system/processes';
import { ttySize } from '../tty-surface';

export interface Reporter {
  tell(news: Partial<TabReport>): void;
  withdraw(): void;
}

/** Tells the window what this tab shows and how large it is. No API of VS Code gives a pane's size or place. */
export async function startReporting(
  folder: StateFolder,
  { terminal, ssh, readOnly }: TabOrder,
  nonce: string | undefined,
): Promise<Reporter> {
  const file = new TabFile(folder, process.pid, 'report');
  const started = await processes.startOf(process.pid);
  let report: TabReport = { terminal, ssh, readOnly, nonce, started, ...ttySize() };
  const tell = (news: Partial<TabReport> = {}) => {
    report = { ...report, ...news, ...ttySize() };
    // A full disk may cost the tab its place, but must not cost it its terminal.
    unless(['ENOSPC', 'EDQUOT', 'ENOENT'], () => file.write(report));
  };
  tell();
  process.stdout.on('resize', tell);
  return {
    tell,
    withdraw() {
      process.stdout.off('resize', tell);
      // The window may not have read yet why an errand failed. It clears up after dead viewers.
      if (!report.errand?.error) file.remove();
    },
  };
}
