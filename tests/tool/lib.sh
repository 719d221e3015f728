# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# What the tool's tests share.

# shellcheck source=tests/support/lib.sh
. "$TEST_SOURCE/tests/support/lib.sh"
need TEST_TOOL
need_program jq

mkdir no-drivers

# Leaves the tool's output in the file `out`, and its messages in `err`.
tool() {
  "$TEST_TOOL" "$@" >out 2>err || { tail -n 5 err; return 1; }
}

# refuses TEXT ARGUMENT...: whether the tool fails with that in its message.
refuses() {
  local text=$1
  shift
  "$TEST_TOOL" "$@" >out 2>err
  (($? >= 1 && $? < 126)) && grep -qF -- "$text" err && return
  cat err
  return 1
}

prints() { grep -qF -- "$1" out; }

# holds FILTER: whether jq finds it true of the output.
holds() {
  jq -e "$1" out >/dev/null || { cat out; return 1; }
}
