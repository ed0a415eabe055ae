import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { wakeTerminal } from '../client/wake';
import { messageOf } from '../protocol/errors';
import { inert } from '../protocol/text';
import { installService, serviceStatus, uninstallService } from '../system/service';
import { type JsonOption, openLink, print, verb, warn } from './verb';

const RESUME_AGENTS = [
  '--resume-agents',
  'resume agents at login too; they otherwise wait for a viewer',
] as const;

interface Options extends JsonOption {
  resumeAgents?: boolean;
}

async function printStatus(options: JsonOption): Promise<void> {
  const status = await serviceStatus();
  const { installed, running, lingering, file } = status;
  const lines = [
    installed
      ? `The service is installed in ${inert(file)}, and is ${running ? '' : 'not '}running.`
      : 'The service is not installed.',
  ];
  if (installed && lingering === false) {
    lines.push('It runs only while you are logged in, and your terminals end with your last session.');
    lines.push('To keep both from boot to shutdown, run: loginctl enable-linger');
  }
  print(options, status, lines.join('\n'));
}

/** Stays a client, so the host never idles out, and starts the next one when it dies. Ends with `holdfast stop`. */
async function run({ resumeAgents }: Options): Promise<void> {
  const link = await openLink();
  for (const { id, ending, resume } of await link.request('terminal/list', {})) {
    if (ending?.reason !== 'lost' || (resume && !resumeAgents)) continue;
    await wakeTerminal(link, id).catch((error) => warn(`Cannot restore ${id}. ${messageOf(error)}`));
  }
  try {
    for (let session = await link.session(); ; ) session = await link.sessionAfter(session);
  } catch (error) {
    if (!existsSync(link.folder.stopped)) throw error;
  }
}

export function addService(program: Command): void {
  const service = program
    .command('service')
    .description('restore terminals at login, through systemd or launchd');
  verb(service, 'install', 'install and start the service')
    .option(...RESUME_AGENTS)
    .action(async (options: Options) => {
      const { folder } = await openLink();
      await installService([
        join(folder.bin, 'holdfast'),
        'service',
        'run',
        ...(options.resumeAgents ? [RESUME_AGENTS[0]] : []),
      ]);
      await printStatus(options);
    });
  verb(service, 'status', 'say whether it is installed and running').action(printStatus);
  verb(service, 'uninstall', 'stop and remove the service; terminals keep running').action(
    async (options: Options) => {
      await uninstallService();
      await printStatus(options);
    },
  );
  service
    .command('run', { hidden: true })
    .option(...RESUME_AGENTS)
    .action(run);
}
