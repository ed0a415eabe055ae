import { type FSWatcher, watch } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { readIfPresent } from '../../../ptyhost/system/files';
import { logError } from '../../report';

const MAX_ENTRIES = 2000;
const TIME = /^\d{4}-\S+Z/;

/** The host's and the keepers' logs in one output channel, which follows them from when it is first shown. */
export class HostLogs implements vscode.Disposable {
  private channel: vscode.OutputChannel | undefined;
  private watcher: FSWatcher | undefined;

  constructor(private readonly folder: string) {}

  show(): void {
    this.channel ??= vscode.window.createOutputChannel('Holdfast Host', 'log');
    this.watcher ??= watch(this.folder, () => this.load()).on('error', logError);
    this.load();
    this.channel.show(true);
  }

  dispose(): void {
    this.watcher?.close();
    this.channel?.dispose();
  }

  private load(): void {
    const entries = ['host', 'keeper'].flatMap((name) =>
      [`${name}.log.1`, `${name}.log`]
        .flatMap((file) => readIfPresent(join(this.folder, file))?.split(/^(?=\d{4}-)/m) ?? [])
        .map((entry) => entry.replace(TIME, `$& ${name}`)),
    );
    const timeOf = (entry: string) => Date.parse(TIME.exec(entry)?.[0] ?? '');
    this.channel?.replace(
      entries
        .sort((a, b) => timeOf(a) - timeOf(b))
        .slice(-MAX_ENTRIES)
        .join(''),
    );
  }
}
