#!/bin/sh
# Runs the CLI beside this script with any Node that is new enough. A command sent over SSH gets a bare PATH,
# so it also looks where version managers and VS Code's server keep theirs.
for node in "$(command -v node)" /opt/homebrew/bin/node /usr/local/bin/node \
  "$HOME"/.vscode-server/cli/servers/*/server/node "$HOME"/.vscode-server/bin/*/node \
  "$HOME"/.nvm/versions/node/*/bin/node "$HOME"/.local/share/mise/installs/node/*/bin/node \
  "$HOME"/.local/share/fnm/node-versions/*/installation/bin/node "$HOME"/.volta/bin/node; do
  case $([ -x "$node" ] && "$node" --version 2>/dev/null) in
    v[2-9][0-9].*) exec "$node" "${0%/*}/cli.js" "$@" ;;
  esac
done
echo 'holdfast: This machine has no Node 20 or later. Install one, or connect to it once with Remote-SSH.' >&2
exit 1
