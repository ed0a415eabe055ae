import type { LineFormat } from './digest';
import { claude } from './formats/claude';
import { codex } from './formats/codex';
import { copilot } from './formats/copilot';
import { gemini } from './formats/gemini';
import { pi } from './formats/pi';
import type { TranscriptSource } from './source';

/** OpenCode alone keeps a database. */
export const LINE_FORMATS: Record<Exclude<TranscriptSource['format'], 'opencode'>, LineFormat> = {
  claude,
  codex,
  gemini,
  copilot,
  pi,
};
