// The ways to put a script on a tty: Holdfast, and what it is measured against.
import { execFileSync } from 'node:child_process';
import { spawn } from 'node-pty';

const SIZE = { cols: 120, rows: 30 };

/** A tty whose reader does nothing but look for a word, so that it is never what is measured. */
export class Probe {
  tail = '';

  constructor(box, command, size = SIZE) {
    this.pty = spawn(command[0], command.slice(1), { ...size, env: box.env, cwd: box.home, encoding: null });
    this.exited = new Promise((resolve) => this.pty.onExit(resolve));
    this.pty.onData((bytes) => {
      const text = this.tail + bytes.toString('latin1');
      this.tail = text.slice(-32);
      if (!this.awaited || !text.includes(this.awaited.word)) return;
      this.tail = '';
      this.awaited.resolve();
    });
  }

  sees(word) {
    return new Promise((resolve) => {
      this.awaited = { word, resolve };
    });
  }

  /** Types, and resolves with the milliseconds until the word shows. */
  async time(input, word) {
    this.tail = '';
    const seen = this.sees(word);
    const start = performance.now();
    this.pty.write(input);
    await seen;
    return performance.now() - start;
  }
}

const condaTool = async (name) => (await import('../../scripts/tools.mjs')).condaTool(name);

export async function tmuxCommand(box) {
  const config = box.write(
    'tmux.conf',
    'set -g status off\nset -g history-limit 10000\nset -s escape-time 0\n',
  );
  return [await condaTool('tmux'), '-u', '-f', config, '-S', box.path('tmux.sock')];
}

export const runIn = (box, [file, ...args]) => execFileSync(file, args, { env: box.env, encoding: 'utf8' });

/** Each returns the command that shows the script, and a way to end it. */
export const peers = {
  'bare pty': async (_box, script) => ({
    command: ['bash', '-c', script],
    end: (probe) => probe.pty.kill('SIGKILL'),
  }),
  async tmux(box, script, { cols, rows }) {
    const tmux = await tmuxCommand(box);
    const session = runIn(box, [
      ...tmux,
      'new',
      '-dP',
      `-x${cols}`,
      `-y${rows}`,
      'bash',
      '-c',
      script,
    ]).trim();
    return {
      command: [...tmux, 'attach', '-t', session],
      end: () => runIn(box, [...tmux, 'kill-session', '-t', session]),
    };
  },
  async zellij(box, script) {
    const settings = ['pane_frames', 'show_startup_tips', 'show_release_notes', 'session_serialization'].map(
      (name) => `${name} false`,
    );
    const config = box.write(
      'zellij.kdl',
      [...settings, 'default_mode "locked"', 'on_force_close "quit"'].join('\n'),
    );
    const pane = `pane command="bash" borderless=true { args "${box.write('zellij.sh', script)}"; }`;
    const layout = box.write('layout.kdl', `layout {\n${pane}\n}\n`);
    const zellij = ['env', `ZELLIJ_SOCKET_DIR=${box.home}`, `TMPDIR=${box.home}`, await condaTool('zellij')];
    return {
      command: [...zellij, '--config', config, '--layout', layout],
      end: () => runIn(box, [...zellij, 'kill-all-sessions', '--yes']),
    };
  },
  async holdfast(box, script, { cols, rows }) {
    const id = await box.start(script, { flags: ['--size', `${cols}x${rows}`] });
    return { command: box.command(['attach', id]), end: () => box.cli(['close', id]) };
  },
};

/** Shows a script through a peer, once it has printed READY. */
export async function through(box, peer, script, measure, size = SIZE) {
  const { command, end } = await peers[peer](box, script, size);
  const probe = new Probe(box, command, size);
  try {
    await probe.sees('READY');
    return await measure(probe);
  } finally {
    await end(probe);
    await probe.exited;
  }
}
