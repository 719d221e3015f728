# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
# shellcheck disable=SC2034 # The tests use its variables.
#
# tests/support/lib.sh, and processes that run beside a test and end with it.

. "$TEST_SOURCE/tests/support/lib.sh"

socket=$scratch/server.sock
# A busy machine must not look like a stuck server.
export TESSERACT_OPENCL_TIMEOUT=600

clean_up() {
  local job
  for job in $(jobs -pr) $(jobs -ps); do
    kill_tree "$job"
  done
}

# kill_tree PID: kills a process of this test, and its descendants.
kill_tree() {
  local child
  kill -STOP "$1" 2>/dev/null || return 0
  for child in $(pgrep -P "$1"); do
    kill_tree "$child"
  done
  kill -KILL "$1"
  wait "$1" 2>/dev/null
  return 0
}

# says FILE TEXT
says() {
  grep -qF -- "$2" "$1" && return
  echo "no \"$2\" in:"
  cat "$1"
  return 1
}

said_or_ended() {
  grep -qF "$1" "$log" || ! kill -0 "$started" 2>/dev/null
}

# start TEXT COMMAND...: runs the command in the background, until it prints the text or ends. Sets
# $started to its process and $log to the file with its output.
start() {
  log=$(mktemp -p "$scratch")
  "${@:2}" >"$log" 2>&1 &
  started=$!
  eventually said_or_ended "$1"
  says "$log" "$1"
}

# start_server SOCKET [OPTION...]: sets $server to its process, or ends the test.
start_server() {
  start serving "$TEST_TOOL" serve --device "${TEST_DEVICE:-1}" "$@" && server=$started && return
  check "the server starts" false
  exit 1
}
