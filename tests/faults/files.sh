#!/bin/bash
# SPDX-License-Identifier: Apache-2.0
#
# Caches that are damaged, stale, foreign or unwritable. Every run also shows that nothing is left
# in the working directory, which is compared with stock's.

. "$TEST_SOURCE/tests/faults/lib.sh"

# The driver must never see what is in the cache.
compiles() {
  uses_device "${1-}" && equal 0 "$(logged "call clCreateProgramWithBinary")"
}

loads() {
  uses_device "" && equal 0 "$(logged "call clCreateProgramWithSource")"
}

cut_short() {
  truncate -s $(($(wc -c <"$1") / 2)) "$1"
}

flip_a_bit() {
  local at=$(($(wc -c <"$1") / 2)) byte
  byte=$(od -An -tu1 -j "$at" -N1 "$1")
  printf '%b' "\\0$(printf %o $((byte ^ 1)))" | dd of="$1" bs=1 seek="$at" conv=notrunc status=none
}

# damaged COMMAND: it is applied to each file of a cache that has been used.
damaged() {
  local file
  loads || return
  for file in "$cache"/*; do
    [[ -s $file ]] && "$1" "$file"
  done
  compiles && loads
}
check "truncated files are rebuilt" alone damaged cut_short
check "files with a flipped bit are rebuilt" alone damaged flip_a_bit

another_driver() {
  compiles driver=newer && (($(logged "launch try_arithmetic") > 0)) && loads
}
check "another driver gets binaries and a self-test of its own" alone another_driver

refused_binary() {
  uses_device "fail=always call=clCreateProgramWithBinary" && (($(logged injected) > 0))
}
check "a binary that the driver refuses is compiled again" alone refused_binary

# foreign COMMAND...: it is applied to the directory.
foreign() {
  local before
  "$@" "$cache"
  before=$(ls -l --full-time "$cache")
  compiles && equal "$before" "$(ls -l --full-time "$cache")"
}
check "a cache that others can write is neither read nor written" alone foreign chmod o+w
if ((EUID == 0)); then
  check "nor is another user's" alone foreign chown -R 65534
fi

without_a_home() {
  unset HOME XDG_CACHE_HOME
  compiles
}
check "no HOME" alone without_a_home

# The driver has no cache either, so it may not work.
nothing_writable() {
  unset POCL_CACHE_DIR
  export HOME=/dev/null XDG_CACHE_HOME=/dev/null/cache TMPDIR=/dev/null
  survives ""
}
check "a cache directory that cannot be made" alone nothing_writable

first_run() {
  TESSERACT_OPENCL_DEVICE=${TEST_DEVICE:-1} TESSERACT_OPENCL_STRICT=1 \
    TESSERACT_OPENCL_TIMEOUT=600 "$helpers/run_job" "$TEST_MODULE" 1
}

many_first_runs() {
  local jobs=() job
  rm -r "$cache"
  for job in {1..32}; do
    first_run &>>"$scratch/messages" &
    jobs+=($!)
  done
  for job in "${jobs[@]}"; do
    wait "$job" || { cat "$scratch/messages"; return 1; }
  done
  equal "" "$(cat "$scratch/messages"; find "$cache" -name 'draft-*')" && loads
}
check "32 first runs at once" alone many_first_runs

# no_room COMMAND...: it runs the patched program where files cannot grow.
no_room() {
  printf '#!/bin/bash\nexec %s "$@"\n' "$(printf '%q ' "$@" "$TEST_PATCHED")" >"$scratch/cramped"
  chmod +x "$scratch/cramped"
  rm "$cache"/kernels-*
  mkdir "$scratch/pocl"
  POCL_CACHE_DIR=$scratch/pocl TEST_PATCHED=$scratch/cramped avoids_device "" &&
    equal 0 "$(logged "call clBuildProgram")"
}
if has_tesseract; then
  check "no compiler starts under a limit on a file's size" alone no_room prlimit --fsize=100000
  if unshare --mount true 2>/dev/null; then
    # shellcheck disable=SC2016 # The inner shell expands it.
    check "nor on a nearly full disk" alone no_room unshare --mount \
      sh -c 'mount -t tmpfs -o size=200k small "$POCL_CACHE_DIR" && exec "$@"' -
  fi
fi
