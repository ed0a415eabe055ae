import { glob } from 'tinyglobby';
import type { TranscriptSource } from './source';

export function transcriptFiles({ files }: TranscriptSource, home: string): Promise<string[]> {
  return glob(files, { cwd: home, absolute: true, dot: true, expandDirectories: false });
}
