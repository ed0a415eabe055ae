import type { Command } from 'commander';
import { ownEnvironment } from '../client/create';
import type { Link } from '../client/link';
import { probeSurvival } from '../client/probe';
import { liveKeepers } from '../client/status';
import { messageOf } from '../protocol/errors';
import { inert } from '../protocol/text';
import {
  checkLogin,
  checkMacLogin,
  checkPermissions,
  checkSandbox,
  type Finding,
  failure,
  loginOf,
  passed,
  warning,
} from '../system/hazards';
import { stateFolder } from '../system/paths';
import { userShell } from '../system/shell';
import { type JsonOption, openLink, print, verb } from './verb';

async function checkHooks(link: Link): Promise<Finding[]> {
  const caller = { environment: ownEnvironment(), shell: { file: userShell(process.env), args: [] } };
  const agents = (await link.request('agent/list', caller)).filter(({ installed }) => installed);
  if (agents.length === 0) return [passed('hooks', 'No coding agent is installed.')];
  return agents.map(({ name, label, integration }) =>
    integration.state === 'missing'
      ? warning(
          'hooks',
          `${label} cannot be resumed without its hooks.`,
          `Run: holdfast integration install ${name}`,
        )
      : passed('hooks', `${label} reports to Holdfast.`),
  );
}

/** Keepers from earlier logins may sit in other cgroups, and each is told of once. */
async function checkKeepers(link: Link): Promise<Finding[]> {
  if (process.platform === 'darwin') return [checkMacLogin()];
  const logins = await Promise.all((await liveKeepers(link.folder)).map(({ pid }) => loginOf(pid)));
  return [...new Map(logins.flatMap(checkLogin).map((finding) => [finding.detail, finding])).values()];
}

async function* examine(): AsyncGenerator<Finding> {
  const folder = stateFolder();
  try {
    const link = await openLink();
    // Before the probe, since the host that it starts knows nothing of what this one found.
    for (const problem of await link.request('host/problems', { all: true })) {
      yield warning('state', problem, 'Look into it, then run this again.');
    }
    yield* probeSurvival(link);
    yield* await checkKeepers(link);
    yield* await checkHooks(link);
  } catch (error) {
    yield failure('probe', messageOf(error), `The logs in ${folder.logs} may say more.`);
  }
  yield checkPermissions(folder);
  yield checkSandbox();
}

export function addDoctor(program: Command): void {
  verb(
    program,
    'doctor',
    'prove that terminals survive on this machine, and find what would end them',
  ).action(async (options: JsonOption) => {
    const findings: Finding[] = [];
    for await (const finding of examine()) {
      findings.push(finding);
      const { result, check, detail, remedy } = finding;
      const lines = [
        `${result.padEnd(8)}${check.padEnd(12)}${detail}`,
        ...(remedy ? [' '.repeat(20) + remedy] : []),
      ];
      if (!options.json) print(options, finding, lines.map(inert).join('\n'));
    }
    print(options, findings);
    if (findings.some(({ result }) => result === 'failure')) process.exitCode = 1;
  });
}
