/** Variables that name something of the user's current window or login, each with a short name for its link. */
export const LIVE_VARIABLES = {
  SSH_AUTH_SOCK: 'ssh',
  VSCODE_IPC_HOOK_CLI: 'code',
  VSCODE_GIT_IPC_HANDLE: 'git',
  GIT_ASKPASS: 'askpass.sh',
  VSCODE_GIT_ASKPASS_MAIN: 'askpass.js',
} as const;
