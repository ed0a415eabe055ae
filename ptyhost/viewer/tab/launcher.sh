#!/bin/sh
# Holdfast's launcher: what a VS Code tab runs in place of the shell.
#
# The copy at STATE/tab-launcher/usr/bin/bash stands in for /usr/bin/bash. It has the shell's name, so VS Code
# hands it the shell's integration. It asks the window that owns the tab what to do, then becomes either a
# viewer or the shell itself. Variables are prefixed because an exported one would reach the user's shell.

holdfast_root=${0%%/tab-launcher/*}
holdfast_shell=${0#*/tab-launcher}
holdfast_requests=$holdfast_root/tab-requests
holdfast_request=$holdfast_requests/$$
holdfast_terminal=${HOLDFAST_TAB_TERMINAL-}
unset HOLDFAST_TAB_TERMINAL

holdfast_say() {
  printf '\033[2mHoldfast: %s\033[0m\n' "$1"
}

# Tasks, and extensions that probe the default shell, want only the shell.
[ -t 0 ] && [ -t 1 ] || exec "$holdfast_shell" "$@"
for holdfast_argument; do
  case $holdfast_argument in
    -c | -[eilx]c | -[eilx][eilx]c | --command | -Command) exec "$holdfast_shell" "$@" ;;
  esac
done

holdfast_ask() {
  [ ! -f "$holdfast_request.answer" ] || rm -f "$holdfast_request.answer"
  printf '%s\n%s\n' "${VSCODE_NONCE-}" "$holdfast_terminal" >"$holdfast_request.ask" || return 1
  holdfast_polls=0
  until [ -f "$holdfast_request.answer" ]; do
    holdfast_polls=$((holdfast_polls + 1))
    # A window that is starting gets 15 seconds, and one that took the request a minute. Once nobody has
    # answered, the extension is disabled or gone, and later tabs wait only a moment.
    if [ ! -f "$holdfast_request.ask" ]; then
      [ "$holdfast_polls" -lt 3000 ] || return 1
    elif [ -f "$holdfast_requests/unanswered" ]; then
      [ "$holdfast_polls" -lt 30 ] || return 1
    elif [ "$holdfast_polls" -eq 150 ]; then
      holdfast_say 'waiting for the extension to start.'
    elif [ "$holdfast_polls" -ge 750 ]; then
      : >"$holdfast_requests/unanswered"
      return 1
    fi
    if [ "$holdfast_polls" -lt 30 ]; then sleep 0.004; else sleep 0.02; fi
  done
  {
    read -r holdfast_verb
    IFS= read -r holdfast_detail
    IFS= read -r holdfast_runtime
    IFS= read -r holdfast_viewer
  } <"$holdfast_request.answer"
  # Most answers have fewer lines, so the last read may fail.
  [ -n "$holdfast_verb" ]
}

holdfast_ask || holdfast_verb=fail holdfast_detail='the extension is not running in this window.'
rm -f "$holdfast_request.ask" "$holdfast_request.answer"

case $holdfast_verb in
  leave) exit 0 ;;
  plain) exec "$holdfast_shell" "$@" ;;
  view)
    [ -x "$holdfast_runtime" ] || holdfast_runtime=$(command -v node)
    if [ -x "$holdfast_runtime" ] && [ -r "$holdfast_viewer" ]; then
      # NODE_OPTIONS is meant for the user's programs. The viewer hands it on.
      [ -z "${NODE_OPTIONS+set}" ] || export HOLDFAST_TAB_NODE_OPTIONS="$NODE_OPTIONS"
      unset NODE_OPTIONS
      export ELECTRON_RUN_AS_NODE=1
      exec "$holdfast_runtime" "$holdfast_viewer" "$holdfast_detail" "$holdfast_shell" "$@"
    fi
    holdfast_detail="cannot run $holdfast_viewer. Reload the window to repair it."
    ;;
esac
holdfast_say "$holdfast_detail This is an ordinary terminal, which ends with its tab."
exec "$holdfast_shell" "$@"
