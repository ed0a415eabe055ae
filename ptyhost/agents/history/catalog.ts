import { existsSync, statSync } from 'node:fs';
import { messageOf } from '../../protocol/errors';
import { hasCode } from '../../system/files';
import { mask } from '../../terminals/storage/masking';
import { transcriptFiles } from '../transcripts/files';
import { LINE_FORMATS } from '../transcripts/line-formats';
import type { TranscriptSource } from '../transcripts/source';
import type { Home } from './jobs';
import { readSessions, readTranscript, type Thread } from './threads';

const MAX_PROBLEMS = 10;

/** What has been read of one file. */
export interface Reading {
  format: TranscriptSource['format'];
  /** While this stays the same, the file is not opened. */
  stamp: string;
  bornAt: number;
  changedAt: number;
  threads: Thread[];
  /** A masked path would lead nowhere, so one that looks like a credential keeps the reading off the disk. */
  storable: boolean;
}

export interface Found extends Thread, Pick<Reading, 'bornAt' | 'changedAt'> {
  home: Home;
  path: string;
}

function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}

/** Every transcript that has been read, by path. */
export class Catalog {
  /** Rises whenever the readings change. */
  revision = 0;

  constructor(readonly readings = new Map<string, Reading>()) {}

  /** Catches up with these homes, and returns what they hold. */
  async scan(homes: Home[]): Promise<{ found: Found[]; problems: string[] }> {
    const found: Found[] = [];
    const problems: string[] = [];
    const unseen = new Set(this.readings.keys());
    for (const home of homes) {
      for (const path of await transcriptFiles(home.source, home.path)) {
        try {
          const { threads, bornAt, changedAt } = await this.read(home.source.format, path);
          for (const thread of threads) found.push({ ...thread, home, path, bornAt, changedAt });
          unseen.delete(path);
        } catch (error) {
          if (!hasCode(error, 'ENOENT')) problems.push(`${path} is left out: ${messageOf(error)}`);
        }
      }
    }
    for (const path of unseen) if (!existsSync(path) && this.readings.delete(path)) this.revision++;
    return { found, problems: problems.slice(0, MAX_PROBLEMS) };
  }

  private async read(format: Reading['format'], path: string): Promise<Reading> {
    // A database's changes go to its write-ahead log first.
    const stamp = format === 'opencode' ? `${stampOf(path)} ${stampOf(`${path}-wal`)}` : stampOf(path);
    const known = this.readings.get(path);
    const earlier = known?.format === format ? known : undefined;
    if (earlier?.stamp === stamp) return earlier;

    const stats = statSync(path);
    if (!stats.isFile()) throw new Error('it is not a regular file');
    const threads =
      format === 'opencode'
        ? readSessions(path, earlier?.threads)
        : [await readTranscript(LINE_FORMATS[format], path, earlier?.threads[0])];
    const places = [...new Set([path, ...threads.map(({ digest }) => digest.folder)])].join('\n');
    const reading = {
      format,
      stamp,
      threads,
      bornAt: stats.birthtimeMs || stats.mtimeMs,
      changedAt: Math.floor(stats.mtimeMs),
      storable: mask(places) === places,
    };
    this.readings.set(path, reading);
    this.revision++;
    return reading;
  }
}
