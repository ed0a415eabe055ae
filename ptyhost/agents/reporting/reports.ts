// A hook leaves a small file and returns, so it needs no host. The host takes the file, now or when it is back.
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { unless } from '../../system/files';
import { shellWord } from '../../system/shell';
import type { Manifest } from '../manifest';
import type { HookEvent } from '../tracking/state';

const MAX_REPORT_BYTES = 1024 * 1024;
/** A report that is still unfinished after this long was cut off by a crash. */
const ABANDONED_MS = 10_000;
const REPORT = /^([0-9a-f]{10}) (\S+) (\S+) (\d+)\n(.*)\nend\n$/s;

export interface Report extends HookEvent {
  terminal: string;
  agent: string;
  /** The process that ran the hook. */
  pid: number;
}

/**
 * `hook AGENT EVENT PID`, with the agent's JSON on standard input. Only the keys that a manifest names reach
 * the disk, so a prompt never does. It prints nothing and cannot fail.
 */
export function hookScript(directory: string, manifests: Manifest[]): string {
  const keys = manifests.flatMap(({ hooks }) =>
    hooks ? [hooks.id, hooks.transcript, hooks.subagent, hooks.tool, ...hooks.subjects] : [],
  );
  const pair = String.raw`"(${[...new Set(keys)].filter(Boolean).join('|')})" *: *"([^"\\]|\\.)*"`;
  return String.raw`#!/bin/sh
exec >/dev/null 2>&1
umask 077
fields=$(LC_ALL=C grep -aoE ${shellWord(pair)})
printf '%s %s %s %s\n%s\nend\n' "$HOLDFAST_TERMINAL" "$1" "$2" "$3" "$fields" >${shellWord(directory)}/$$
exit 0
`;
}

/** Of two pairs with one key the first counts, since a tool's own arguments come after the agent's fields. */
function fieldsIn(pairs: string): Map<string, string> {
  return new Map(
    pairs
      .split('\n')
      .flatMap((pair) => Object.entries<string>(parse(`{${pair}}`)))
      .reverse(),
  );
}

/** Removes the reports that are complete, and returns them, oldest first. */
export function takeReports(directory: string): Report[] {
  const reports: Report[] = [];
  // Their names are pids, which order those of one tick of the file system's clock.
  const names = (unless(['ENOENT'], () => readdirSync(directory)) ?? []).sort(
    (a, b) => Number(a) - Number(b),
  );
  for (const name of names) {
    const path = join(directory, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) continue;
    const isTooLarge = stats.size > MAX_REPORT_BYTES;
    const [, terminal, agent = '', event = '', pid, pairs = ''] =
      REPORT.exec(isTooLarge ? '' : readFileSync(path, 'utf8')) ?? [];
    if (terminal || isTooLarge || Date.now() - stats.mtimeMs > ABANDONED_MS) rmSync(path, { force: true });
    const at = Math.floor(stats.mtimeMs);
    if (terminal) reports.push({ terminal, agent, event, pid: Number(pid), fields: fieldsIn(pairs), at });
  }
  return reports.sort((a, b) => a.at - b.at);
}
