# SPDX-License-Identifier: Apache-2.0
# shellcheck shell=bash
#
# What the tests of parallel pages share. They run with probe.cpp preloaded, on three threads, and
# with no device unless they name one.

# shellcheck source=tests/support/lib.sh
. "$TEST_SOURCE/tests/support/lib.sh"

probe=$TEST_BUILD/tests/pages/.libs/probe.so
need TEST_PATCHED TEST_STOCK TEST_MODULE probe
need_program tiffcp
export TESSERACT_THREADS=3 TESSERACT_OPENCL_DEVICE=off
# The probe knows a page by the thread that has decoded it.
export TESSERACT_OPENCL_WITHOUT=pages/first-image
ulimit -c 0

# list NAME FILE...: writes $scratch/NAME.
list() {
  printf '%s\n' "${@:2}" >"$scratch/$1"
}

# small SEED: a page of one line.
small() {
  page 1 1 "$1" png
}

# probed SIDE COMMAND...: captures into $scratch/SIDE. Standard error is merged into standard output,
# so that their order counts. Standard input is the file $input.
probed() {
  local side=$scratch/$1
  shift
  : >"$scratch/threads"
  capture "$side" merged env LD_PRELOAD="$probe" PROBE_LOG="$scratch/threads" "$@" \
    <"${input:-/dev/null}" 2>/dev/null
  find "$side" -name '*.page.xml' -exec sed -i '/<Created>\|<LastChange>/d' {} +
}

# The shell's own word on a program that dies is dropped.
merged() {
  { "$@" 2>&1; } 2>/dev/null
}

stock() {
  probed stock OMP_THREAD_LIMIT=1 PROBE_MEET=0 PROBE_OVERTAKE=0 "$TEST_STOCK" "$@"
}

patched() {
  probed patched "$TEST_PATCHED" "$@"
}

like_stock() {
  stock "$@"
  patched "$@"
  same_results
}

used_other_threads() {
  grep -qx other "$scratch/threads" && ! grep vain "$scratch/threads"
}

used_no_other_thread() {
  equal main "$(sort -u "$scratch/threads")"
}

# Like stock, with three pages in process at the same moment.
in_parallel() {
  PROBE_MEET=${PROBE_MEET-3} like_stock "$@" && used_other_threads
}

in_order() {
  like_stock "$@" && used_no_other_thread
}

status_is() {
  equal "$1" "$(<"$scratch/patched/status")"
}

said() {
  grep -q -- "$1" "$scratch/patched/stdout"
}
